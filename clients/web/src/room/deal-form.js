/** The fields that say which game to deal, and forms that start one. */

import { t } from "../i18n/language.js";
import { dealNumber } from "../rules/cards.js";
import { VARIANT_NAMES } from "../rules/variants.js";
import { h } from "../old/dom.js";
import { field, onSubmit, select } from "../old/fields.js";

export function variantField() {
  /** @type {[string, string][]} */
  const options = VARIANT_NAMES.map((name) => [name, t(`variant.${name}`)]);
  return field(t("game.variant"), select("variant", options));
}

/**
 * The choice of an easy, medium or hard deal, sent as `difficulty`, which is empty for any. In a
 * `form`, it is shown only while the other fields ask for a drawn deal of FreeCell itself.
 */
export function difficultyField() {
  /** @type {[string, string][]} */
  const options = ["", "easy", "medium", "hard"].map((name) => [
    name,
    t(`difficulty.${name || "any"}`),
  ]);
  return field(t("difficulty.title"), select("difficulty", options));
}

/** @param {HTMLFormElement} element */
function offerDifficulty(element) {
  const control = element.elements.namedItem("difficulty");
  if (!(control instanceof HTMLSelectElement)) return;
  const { deal, number = "", variant = "freecell" } = valuesOf(element);
  const drawn = deal ? deal === "drawn" : !number.trim();
  control.disabled = !drawn || variant !== "freecell";
  control.closest("label")?.toggleAttribute("hidden", control.disabled);
}

/** @param {HTMLFormElement} element */
const valuesOf = (element) =>
  Object.fromEntries([...new FormData(element)].map(([name, value]) => [name, String(value)]));

/** @param {{required?: boolean, placeholder?: string}} attributes */
export function numberField(attributes) {
  const input = h("input", {
    name: "number",
    inputmode: "numeric",
    autocomplete: "off",
    ...attributes,
  });
  input.addEventListener("input", () => {
    input.setCustomValidity(!input.value || dealNumber(input.value) ? "" : t("game.badNumber"));
  });
  return field(t("game.number"), input);
}

/** @param {(values: Record<string, string>) => unknown} submit @param {string} action the button's words @param {...Child} children */
export function form(submit, action, ...children) {
  const button = h("button", { class: "button primary" }, action);
  const element = h("form", { class: "stack" }, children, button);
  onSubmit(element, button, () => submit(valuesOf(element)));
  element.addEventListener("input", () => offerDifficulty(element));
  offerDifficulty(element);
  return element;
}
