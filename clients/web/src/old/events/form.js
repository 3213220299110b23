/** The form that makes an event, or edits one. What few hosts change is folded away. */

import { t } from "../../i18n/language.js";
import { socket } from "../../net/socket.js";
import { variantField } from "../../room/deal-form.js";
import { formatLimit } from "../../room/terms.js";
import { h } from "../../old/dom.js";
import { choice, field, onSubmit, select } from "../../old/fields.js";
import { dealList } from "../../events/deal-list.js";

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const [MOST_ROUNDS, MOST_DAYS, TITLE_LENGTH] = [24, 31, 60];
const EVENING_HOUR = 19;

/**
 * @typedef {object} FormOptions
 * @property {Partial<EventInfo>} [from] an event to take the terms from
 * @property {boolean} [editing] whether its times and its deals' numbers are kept too
 * @property {boolean} [challenge] whether a recorded game brings the deal
 * @property {boolean} [club] whether it is a club's, and so never listed
 */

/** As a `datetime-local` field has it. @param {number} time */
const localText = (time) =>
  new Date(time - new Date(time).getTimezoneOffset() * MINUTE).toISOString().slice(0, 16);

/** The next evening that is at least an hour away. @param {number} [days] later by so many */
function evening(days = 0) {
  const date = new Date(socket.now() + HOUR);
  date.setDate(date.getDate() + days + Number(date.getHours() >= EVENING_HOUR));
  return date.setHours(EVENING_HOUR, 0, 0, 0);
}

/** @param {string} name @param {number} time */
function timeInput(name, time) {
  const now = socket.now();
  const bounds = { min: localText(now + MINUTE), max: localText(now + MOST_DAYS * DAY) };
  return h("input", {
    type: "datetime-local",
    name,
    value: localText(time),
    required: true,
    ...bounds,
  });
}

/** The usual values, and the event's own if it is none of them. @param {string} name @param {number[]} usual @param {number} chosen @param {(value: number) => string} label */
function amounts(name, usual, chosen, label) {
  const values = [...new Set([...usual, chosen])].sort((one, other) => one - other);
  return select(
    name,
    values.map((value) => [value, label(value)]),
    chosen,
  );
}

/** @param {string} name @param {string[]} values @param {string} prefix of their words @param {string} chosen */
const named = (name, values, prefix, chosen) =>
  select(
    name,
    values.map((value) => [value, t(`${prefix}.${value}`)]),
    chosen,
  );

/** @param {string} name @param {boolean | undefined} checked */
const check = (name, checked) =>
  h(
    "label",
    { class: "check" },
    h("input", { type: "checkbox", name, checked }),
    t(`event.form.${name}`),
  );

/** @param {HTMLElement} label @param {boolean} shown */
function offer(label, shown) {
  label.hidden = !shown;
  label.querySelector("input, select")?.toggleAttribute("disabled", !shown);
}

/** @param {(terms: object) => unknown} submit @param {string} action the button's words @param {FormOptions} [options] */
export function eventForm(submit, action, { from = {}, editing, challenge, club } = {}) {
  const kept = editing ? from : {};
  const kind = challenge || from.pace === "open" ? "open" : kept.starts_at ? "later" : "now";
  const source = from.daily ? "daily" : kept.chosen ? "chosen" : "drawn";
  const kinds = choice(
    t("event.form.kind"),
    "kind",
    ["now", "later", "open"].map((value) => [value, t(`event.form.kind.${value}`)]),
    kind,
  );
  const about = h("p", { class: "muted small" });
  const title = h("input", {
    name: "title",
    value: from.title,
    placeholder: t(challenge ? "event.form.challengeTitle" : "event.form.usualTitle"),
    maxlength: TITLE_LENGTH,
    autocomplete: "off",
  });
  const counts = Array.from({ length: MOST_ROUNDS }, (_, index) => index + 1);
  const count = field(t("event.form.count"), amounts("count", counts, from.rounds ?? 3, String));
  const starts = field(t("event.form.starts"), timeInput("starts", kept.starts_at ?? evening()));
  const ends = field(t("event.form.ends"), timeInput("ends", kept.ends_at ?? evening(7)));
  const sourceList = named("source", ["drawn", "chosen", "daily"], "event.form.source", source);
  const sources = field(t("event.form.source"), sourceList);
  const numberInput = h("input", {
    name: "numbers",
    value: source === "chosen" && from.deals?.join(", "),
    placeholder: "617, 1941, 11982",
    autocomplete: "off",
    required: true,
  });
  const numbers = field(t("event.form.numbers"), numberInput);
  const understood = h("span", { class: "small" });
  numbers.append(understood);
  const variant = variantField();
  for (const option of variant.querySelectorAll("option"))
    option.selected = option.value === (from.variant ?? "freecell");
  const limits = amounts(
    "limit",
    [180, 300, 600, 900, 1800, 3600],
    from.time_limit ?? 600,
    formatLimit,
  );
  const seconds = (/** @type {number} */ count) => t("event.seconds", { count });
  const pauses = field(
    t("event.form.pause"),
    amounts("pause", [10, 20, 30, 60, 120], from.pause ?? 20, seconds),
  );
  const spectators = field(
    t("race.spectators"),
    named("spectators", ["boards", "progress"], "race.spectators", from.spectators ?? "boards"),
  );
  const order = named("rank_by", ["time", "score"], "event.rankBy", from.rank_by ?? "time");
  const button = h("button", { class: "button primary large" }, action);
  const element = h(
    "form",
    { class: "stack event-form" },
    kinds,
    about,
    field(t("event.form.title"), title),
    h("div", { class: "fields" }, count, starts, ends),
    h(
      "details",
      { open: source !== "drawn" },
      h("summary", null, t("event.form.more")),
      h(
        "div",
        { class: "stack" },
        h("div", { class: "fields" }, sources, variant),
        numbers,
        h("div", { class: "fields" }, field(t("event.form.limit"), limits), pauses),
        h("div", { class: "fields" }, field(t("event.form.rankBy"), order), spectators),
        check("bots", from.bots),
        !club && !from.club && check("listed", from.listed),
      ),
    ),
    button,
  );
  const values = () =>
    Object.fromEntries([...new FormData(element)].map(([name, value]) => [name, String(value)]));

  function show() {
    const { kind } = values();
    const open = kind === "open";
    sourceList.options[2].disabled = open;
    if (open && sourceList.value === "daily") sourceList.value = "drawn";
    const source = challenge ? null : sourceList.value;
    kinds.hidden = Boolean(challenge);
    about.textContent = t(`event.form.about.${challenge ? "challenge" : kind}`);
    offer(count, source === "drawn");
    offer(starts, kind === "later" || (open && kept.pace === "open"));
    offer(ends, open);
    offer(sources, !challenge);
    offer(numbers, source === "chosen");
    offer(variant, source === "drawn" || source === "chosen");
    offer(pauses, !open);
    offer(spectators, !open);
    const deals = dealList(numberInput.value);
    const good = deals && deals.length <= MOST_ROUNDS;
    numberInput.setCustomValidity(good ? "" : t("event.form.badNumbers", { most: MOST_ROUNDS }));
    understood.textContent = good
      ? `${t("event.deals", { count: deals.length })}: ${deals.join(" · ")}`
      : "";
  }

  function terms() {
    const given = values();
    /** @param {string | undefined} text */
    const moment = (text) => (text ? new Date(text).getTime() : null);
    const deals = {
      drawn: Number(given.count),
      chosen: dealList(given.numbers ?? ""),
      daily: "daily",
    };
    return {
      title: given.title.trim() || title.placeholder,
      pace: given.kind === "open" ? "open" : "live",
      deals: deals[/** @type {keyof typeof deals} */ (given.source)],
      variant: given.variant ?? "freecell",
      rank_by: given.rank_by,
      time_limit: Number(given.limit),
      pause: given.pause ? Number(given.pause) : undefined,
      starts_at: moment(given.starts),
      ends_at: moment(given.ends),
      spectators: given.spectators,
      bots: "bots" in given,
      listed: "listed" in given,
    };
  }

  // A field that is folded away cannot show what is wrong with it.
  numberInput.addEventListener("invalid", () =>
    numbers.closest("details")?.setAttribute("open", ""),
  );
  element.addEventListener("input", show);
  onSubmit(element, button, () => submit(terms()));
  show();
  return element;
}
