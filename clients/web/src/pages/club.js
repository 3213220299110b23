/** A club: its week, its events, its link and its members. */

import { setTitle } from "../old/router.js";
import { eventsPanel } from "../clubs/events.js";
import { invitePanel, membersPanel } from "../clubs/members.js";
import { nameForm } from "../clubs/name-form.js";
import { pastWeeks, weekPanel } from "../clubs/table.js";
import { t } from "../i18n/language.js";
import { recoveryOffer } from "../me/recovery.js";
import { failedWith } from "../net/errors.js";
import { api, fetchMe } from "../old/api.js";
import { track } from "../old/track.js";
import { iconButton } from "../old/buttons.js";
import { openDialog } from "../old/dialog.js";
import { fill, h, stylesheet } from "../old/dom.js";
import { namePrompt } from "../old/name-prompt.js";
import { notice } from "../old/notice.js";

/** @param {Club} club @param {import("../clubs/members.js").Change} change */
function rename({ name }, change) {
  /** @param {string} wanted */
  const save = (wanted) => change("", "PATCH", { name: wanted }).then(() => dialog.close());
  const dialog = openDialog(t("clubs.rename"), nameForm(name, t("clubs.save"), save));
}

/** @param {PageContext} context */
export default async function clubPage({ main, params, query, signal }) {
  const route = `/clubs/${params.club}`;
  const [heading, invitation, events, members] = [1, 2, 3, 4].map(() => h("div"));
  /** @type {Club | undefined} */
  let club;

  /** @param {Club} fresh */
  function show(fresh) {
    club = fresh;
    setTitle(fresh.name);
    const renaming =
      fresh.admin && iconButton("pencil", t("clubs.rename"), () => rename(fresh, change));
    fill(
      heading,
      h("div", { class: "row page-title" }, h("h1", null, h("bdi", null, fresh.name)), renaming),
    );
    fill(invitation, invitePanel(fresh, change));
    fill(events, eventsPanel(fresh, change));
    fill(members, membersPanel(fresh, change));
  }
  /** @type {import("../clubs/members.js").Change} */
  async function change(path, method, body) {
    show((await api(route + path, { method, body })) ?? (await api(route)));
  }
  /** @param {Error} error */
  function failed(error) {
    if (failedWith(error, "not_found")) fill(main, notice(t("clubs.notFound")));
    else if (!club) throw error;
  }

  const [me] = await Promise.all([
    fetchMe(signal),
    track(route, signal, show, failed),
    stylesheet("events"),
    stylesheet("clubs"),
  ]);
  if (!club) return;
  const first = club;
  const [week, weeks] = await Promise.all([
    weekPanel(() => club ?? first, query.get("week"), signal),
    pastWeeks(first.club, signal),
  ]);
  const isAlone = first.size === 1;
  fill(
    main,
    h(
      "div",
      { class: "page club" },
      heading,
      namePrompt().element,
      h(
        "div",
        { class: "club-columns" },
        h("div", { class: "stack" }, isAlone && invitation, week, events, weeks),
        h(
          "div",
          { class: "stack" },
          !isAlone && invitation,
          members,
          recoveryOffer(me, { hasStake: true }),
        ),
      ),
    ),
  );
}
