import clubs from "./ru/clubs.js";
import events from "./ru/events.js";
import home from "./ru/home.js";
import me from "./ru/me.js";
import moderation from "./ru/moderation.js";
import races from "./ru/races.js";
import record from "./ru/record.js";
import rivals from "./ru/rivals.js";
import rules from "./ru/rules.js";
import site from "./ru/site.js";
import study from "./ru/study.js";
import table from "./ru/table.js";
import watching from "./ru/watching.js";

/** @type {Words} */
export default {
  ...site,
  ...table,
  ...watching,
  ...races,
  ...rivals,
  ...home,
  ...me,
  ...rules,
  ...study,
  ...record,
  ...events,
  ...clubs,
  ...moderation,
};
