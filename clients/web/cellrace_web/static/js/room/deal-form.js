/** The fields that say which game to deal, and forms that start one. */

import { t } from "../i18n/language.js";
import { dealNumber } from "../rules/cards.js";
import { VARIANT_NAMES } from "../rules/variants.js";
import { h } from "../ui/dom.js";
import { field, onSubmit, select } from "../ui/fields.js";

export function variantField() {
  /** @type {[string, string][]} */
  const options = VARIANT_NAMES.map((name) => [name, t(`variant.${name}`)]);
  return field(t("game.variant"), select("variant", options));
}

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
  onSubmit(element, button, () => {
    const values = [...new FormData(element)].map(([name, value]) => [name, String(value)]);
    return submit(Object.fromEntries(values));
  });
  return element;
}
