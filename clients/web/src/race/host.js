/** The form with which a host sets up a race. */

import { t } from "../i18n/language.js";
import { difficultyField, form, numberField, variantField } from "../room/deal-form.js";
import { startGame } from "../room/start.js";
import { formatLimit } from "../room/terms.js";
import { dealNumber } from "../rules/cards.js";
import { h } from "../old/dom.js";
import { choice, field, select } from "../old/fields.js";

const TITLE_LENGTH = 60;
const SEATS = [2, 3, 4, 5, 6, 7, 8];
const LIMIT_MINUTES = [2, 3, 5, 10, 15, 30, 60, 1440];

/** @param {Record<string, string>} values */
function create(values) {
  const { title, deal, number, variant, difficulty, seats, limit, spectators, hints, listed } =
    values;
  return startGame({
    mode: "race",
    deal: { daily: "daily", number: dealNumber(number ?? "") }[deal],
    variant,
    difficulty: difficulty || undefined,
    seats: Number(seats),
    // Two are complete when both are ready. More should not be left behind by the first two.
    start: Number(seats) > 2 ? "host" : "ready",
    title: title.trim() || undefined,
    time_limit: Number(limit),
    spectators,
    hints: Boolean(hints),
    listed: Boolean(listed),
  });
}

/** @param {string} name @param {string[]} values the first is chosen */
function oneOf(name, values) {
  /** @type {[string, string][]} */
  const options = values.map((value) => [value, t(`race.${name}.${value}`)]);
  return choice(t(`race.${name}`), name, options, values[0]);
}

/** @param {string} name */
const check = (name) =>
  h("label", { class: "check" }, h("input", { type: "checkbox", name }), t(`race.${name}`));

export function hostForm() {
  const [number, variant] = [numberField({ required: true }), variantField()];
  const seats = select(
    "seats",
    SEATS.map((count) => [count, String(count)]),
  );
  const limit = select(
    "limit",
    LIMIT_MINUTES.map((minutes) => [minutes * 60, formatLimit(minutes * 60)]),
    900,
  );
  const element = form(
    create,
    t("race.create"),
    field(
      t("race.name"),
      h("input", { name: "title", maxlength: TITLE_LENGTH, autocomplete: "off" }),
    ),
    oneOf("deal", ["drawn", "daily", "number"]),
    number,
    h(
      "div",
      { class: "fields host-fields" },
      variant,
      difficultyField(),
      field(t("race.seats"), seats),
      field(t("race.limit"), limit),
    ),
    oneOf("spectators", ["boards", "progress"]),
    h("div", { class: "row host-checks" }, check("hints"), check("listed")),
  );
  const adapt = () => {
    const deal = new FormData(element).get("deal");
    number.hidden = deal !== "number";
    number.control?.toggleAttribute("disabled", deal !== "number");
    // The daily game has one variant, which is also the server's default.
    const variants = /** @type {HTMLSelectElement} */ (variant.control);
    variants.disabled = deal === "daily";
    if (variants.disabled) variants.selectedIndex = 0;
  };
  element.addEventListener("change", adapt);
  adapt();
  return element;
}
