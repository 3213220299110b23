import clubs from "./en/clubs.js";
import events from "./en/events.js";
import home from "./en/home.js";
import me from "./en/me.js";
import moderation from "./en/moderation.js";
import races from "./en/races.js";
import record from "./en/record.js";
import rivals from "./en/rivals.js";
import rules from "./en/rules.js";
import site from "./en/site.js";
import study from "./en/study.js";
import table from "./en/table.js";
import watching from "./en/watching.js";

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
