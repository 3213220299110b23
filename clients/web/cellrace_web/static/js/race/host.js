/** The form with which a host sets up a race. */

import { t } from "../i18n/language.js";
import { form, numberField, variantField } from "../room/deal-form.js";
import { startGame } from "../room/start.js";
import { formatLimit } from "../room/terms.js";
import { dealNumber } from "../rules/cards.js";
import { h } from "../ui/dom.js";
import { choice, field, select } from "../ui/fields.js";

const SEATS = [2, 3, 4, 5, 6, 7, 8];
const LIMIT_MINUTES = [2, 3, 5, 10, 15, 30, 60, 1440];

/** @param {Record<string, string>} values */
function create({ deal, number, variant, seats, limit, spectators, hints, listed }) {
  return startGame({
    mode: "race",
    deal: { daily: "daily", number: dealNumber(number ?? "") }[deal],
    variant,
    seats: Number(seats),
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
    oneOf("deal", ["drawn", "daily", "number"]),
    number,
    h(
      "div",
      { class: "fields host-fields" },
      variant,
      field(t("race.seats"), seats),
      field(t("race.limit"), limit),
    ),
    oneOf("spectators", ["boards", "progress"]),
    h("div", { class: "stack tight" }, check("hints"), check("listed")),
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
