import { setTitle } from "../old/router.js";
import { t } from "../i18n/language.js";
import { showActivity } from "../moderation/activity.js";
import { showLog, showPlayers, showQueue } from "../moderation/lists.js";
import { fetchMe } from "../old/api.js";
import { fill, h, stylesheet } from "../old/dom.js";
import { notice } from "../old/notice.js";

const TABS = Object.entries({
  queue: showQueue,
  players: showPlayers,
  log: showLog,
  activity: showActivity,
});

/** @param {PageContext} context */
export default async function moderationPage({ main, query, signal }) {
  setTitle(t("mod.title"));
  const [me] = await Promise.all([fetchMe(signal), stylesheet("moderation")]);
  if (!me?.moderator) return fill(main, notice(t("error.forbidden.not_moderator")));
  const [shown, show] = TABS.find(([name]) => query.has(name)) ?? TABS[0];
  const links = TABS.map(([name]) => {
    const link = { class: "button", href: `/moderation?${name}` };
    const current = { class: "button primary", "aria-current": "page" };
    return h("a", name === shown ? { ...link, ...current } : link, t(`mod.tab.${name}`));
  });
  const panel = h("section", { class: "panel stack" });
  await show(panel, signal);
  const tabs = h("nav", { class: "row", "aria-label": t("mod.title") }, links);
  fill(main, h("div", { class: "page moderation" }, h("h1", null, t("mod.title")), tabs, panel));
}
