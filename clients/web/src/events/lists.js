/** Events as the rows of a list. */

import { t } from "../i18n/language.js";
import { h } from "../old/dom.js";
import { icon } from "../old/icons.js";
import {
  dealsInWords,
  eventAddress,
  eventTitle,
  formatMoment,
  headline,
  stageOf,
} from "./course.js";

/** One link, with a title over a line of details. @param {string} href @param {string} title @param {(string | false)[]} details @param {Child} [badge] */
export function linkRow(href, title, details, badge) {
  return h(
    "li",
    null,
    h(
      "a",
      { class: "event-row", href, "data-focus": href },
      h(
        "span",
        { class: "stack tight grow" },
        h("b", null, h("bdi", null, title)),
        h("span", { class: "muted small" }, details.filter(Boolean).join(" · ")),
      ),
      badge,
      icon("next"),
    ),
  );
}

/** @param {string} words @param {string} [style] */
const badge = (words, style = "") => h("span", { class: `badge ${style}` }, words);

/** @param {EventInfo} event */
export function eventRow(event) {
  const live = ["pause", "round"].includes(stageOf(event));
  const details = [
    live ? t("event.running") : headline(event),
    dealsInWords(event),
    event.entrants > 0 && t("event.entrants", { count: event.entrants }),
  ];
  const mark = event.entered && badge(t("event.youAreIn"), "good");
  return linkRow(eventAddress(event), eventTitle(event), details, mark);
}

/** @param {OwnEvent} event */
export function ownEventRow(event) {
  const { phase, at, entrants, rank, hosted } = event;
  const details = [
    phase === "running" ? t("event.running") : formatMoment(at),
    t("event.entrants", { count: entrants }),
    hosted && t("event.youHost"),
  ];
  const placed = phase === "ended" && rank !== null;
  const mark = placed && badge(t("seat.place", { place: rank }), rank === 1 ? "gold" : "");
  return linkRow(eventAddress(event), eventTitle(event), details, mark);
}
