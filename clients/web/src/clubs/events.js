/** A club's events, and the one that repeats weekly. */

import { eventRow } from "../events/lists.js";
import { explain, formatDay, t } from "../i18n/language.js";
import { actionButton } from "../old/buttons.js";
import { openDialog } from "../old/dialog.js";
import { h } from "../old/dom.js";
import { choice, field, onSubmit, select } from "../old/fields.js";

/** @typedef {import("./members.js").Change} Change */

const SHOWN_EVENTS = 8;

/** Monday is 1, and 1 January 2024 was one. @param {number} weekday */
const weekdayName = (weekday) => formatDay(`2024-01-0${weekday}`, { weekday: "long" });

/** @param {Club} club @param {Change} change */
function editWeekly({ name, weekly }, change) {
  const zone = weekly?.zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  /** @type {[string, string][]} */
  const zones = [...new Set([zone, ...Intl.supportedValuesOf("timeZone")])].map((one) => [
    one,
    one,
  ]);
  /** @type {[number, string][]} */
  const weekdays = [1, 2, 3, 4, 5, 6, 7].map((day) => [day, weekdayName(day)]);
  const deals = {
    name: "deals",
    type: "number",
    min: 1,
    max: 24,
    required: true,
    value: weekly?.deals ?? 3,
  };
  const save = h("button", { class: "button primary" }, t("clubs.save"));
  const stop = async () => (await change("/weekly", "DELETE"), dialog.close());
  const problem = h("p", { class: "problem", role: "alert" });
  const form = h(
    "form",
    { class: "stack" },
    field(
      t("clubs.eventTitle"),
      h("input", { name: "title", required: true, value: weekly?.title ?? name }),
    ),
    h(
      "div",
      { class: "fields" },
      field(t("clubs.weekday"), select("weekday", weekdays, weekly?.weekday ?? 5)),
      field(
        t("clubs.time"),
        h("input", { name: "time", type: "time", required: true, value: weekly?.time ?? "18:00" }),
      ),
      field(t("clubs.deals"), h("input", deals)),
    ),
    field(t("clubs.zone"), select("zone", zones, zone)),
    choice(
      t("clubs.pace"),
      "pace",
      [
        ["live", t("clubs.live")],
        ["open", t("clubs.open")],
      ],
      weekly?.pace ?? "live",
    ),
    weekly && h("p", { class: "muted small" }, t("clubs.replaces")),
    problem,
    h("div", { class: "row end" }, weekly && actionButton({}, stop, t("clubs.stopWeekly")), save),
  );
  onSubmit(form, save, async () => {
    const given = Object.fromEntries(new FormData(form));
    const numbers = { weekday: Number(given.weekday), deals: Number(given.deals) };
    await change("/weekly", "PUT", { ...weekly, ...given, ...numbers }).then(
      () => dialog.close(),
      (error) => (problem.textContent = explain(error)),
    );
  });
  const dialog = openDialog(t("clubs.weekly"), form);
}

/** @param {Club} club @param {Change} change */
export function eventsPanel(club, change) {
  const { weekly } = club;
  const events = club.events.filter((event) => !event.cancelled).slice(0, SHOWN_EVENTS);
  return h(
    "section",
    { class: "panel stack club-events" },
    h("h2", null, t("clubs.events")),
    weekly &&
      h(
        "p",
        { class: "muted" },
        t("clubs.every", {
          day: weekdayName(weekly.weekday),
          time: weekly.time,
          zone: weekly.zone,
        }),
      ),
    events.length
      ? h("ul", { class: "list" }, events.map(eventRow))
      : h("p", { class: "muted" }, t("clubs.noEvents")),
    h(
      "div",
      { class: "row" },
      h("a", { class: "button", href: `/events?club=${club.club}` }, t("clubs.newEvent")),
      club.admin && actionButton({}, () => editWeekly(club, change), t("clubs.weekly")),
    ),
  );
}
