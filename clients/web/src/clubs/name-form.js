/** Asks for a club's name, and explains a refusal beside the field. */

import { explain, t } from "../i18n/language.js";
import { h } from "../old/dom.js";
import { field, onSubmit } from "../old/fields.js";

/** @param {string} value @param {string} action @param {(name: string) => Promise<unknown>} save */
export function nameForm(value, action, save) {
  const input = h("input", { required: true, value, placeholder: t("clubs.example") });
  const problem = h("p", { class: "problem", role: "alert" });
  const button = h("button", { class: "button primary" }, action);
  const row = h("div", { class: "joined" }, field(t("clubs.name"), input), button);
  const form = h("form", { class: "stack" }, row, problem);
  onSubmit(form, button, () =>
    save(input.value).catch((error) => (problem.textContent = explain(error))),
  );
  return form;
}
