/** The fields of a form. */

import { whileBusy } from "./buttons.js";
import { h } from "./dom.js";

/** Do `work` in place of the form's own submission. @param {HTMLFormElement} form @param {HTMLElement} button @param {() => unknown} work */
export function onSubmit(form, button, work) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void whileBusy(button, work);
  });
}

/** @param {string} label @param {HTMLElement} control */
export function field(label, control) {
  return h("label", { class: "field" }, h("span", null, label), control);
}

/**
 * One of a few, as radio buttons in a row.
 * @param {string} legend @param {string} name @param {[value: string, label: string][]} options @param {string} chosen
 */
export function choice(legend, name, options, chosen) {
  const labels = options.map(([value, label]) =>
    h(
      "label",
      null,
      h("input", { type: "radio", name, value, checked: value === chosen }),
      h("span", null, label),
    ),
  );
  return h("fieldset", { class: "choice" }, h("legend", null, legend), h("div", null, labels));
}

/** @param {string} name @param {[value: string | number, label: string][]} options @param {string | number} [chosen] */
export function select(name, options, chosen) {
  const items = options.map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label),
  );
  return h("select", { name }, items);
}
