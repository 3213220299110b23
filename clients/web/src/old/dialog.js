/** Modal dialogs. */

import { t } from "../i18n/language.js";
import { iconButton } from "./buttons.js";
import { h } from "./dom.js";

/** Open a modal dialog, which removes itself on closing. A click beside it closes it, unless it has `data-stays`. @param {string} title @param {...Child} children */
export function openDialog(title, ...children) {
  const close = iconButton("close", t("close"), () => dialog.close());
  const body = h(
    "div",
    { class: "stack" },
    h("div", { class: "spread" }, h("h2", null, title), close),
    children,
  );
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, body);
  dialog.addEventListener("click", (event) => {
    if (event.target === dialog && !("stays" in dialog.dataset)) dialog.close();
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Ask before something that cannot be taken back. @param {string} title @param {string} text @param {string} action @returns {Promise<boolean>} */
export function confirmed(title, text, action) {
  const cancel = { class: "button", autofocus: true, onclick: () => dialog.close() };
  const proceed = { class: "button danger", onclick: () => dialog.close("yes") };
  const dialog = openDialog(
    title,
    h("p", null, text),
    h("div", { class: "row end" }, h("button", cancel, t("cancel")), h("button", proceed, action)),
  );
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
  });
}
