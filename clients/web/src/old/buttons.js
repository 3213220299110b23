/** Buttons, and work that takes a moment. */

import { explain } from "../i18n/language.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";

/**
 * A button for work that takes a moment: a second press is ignored, and a failure is explained.
 * @param {Record<string, unknown>} attributes @param {() => unknown} work @param {...Child} children
 */
export function actionButton(attributes, work, ...children) {
  const button = h("button", { type: "button", class: "button", ...attributes }, children);
  button.addEventListener("click", () => whileBusy(button, work));
  return button;
}

/** @param {HTMLElement} control @param {() => unknown} work */
export async function whileBusy(control, work) {
  if (control.hasAttribute("aria-busy")) return;
  control.setAttribute("aria-busy", "true");
  try {
    await work();
  } catch (error) {
    if (!(error instanceof DOMException && error.name === "AbortError")) toast(explain(error));
  } finally {
    control.removeAttribute("aria-busy");
  }
}

/** @param {import("./icons.js").IconName} name @param {string} label @param {() => void} onclick */
export function iconButton(name, label, onclick) {
  const attributes = { type: "button", class: "icon-button", "aria-label": label, title: label };
  return h("button", { ...attributes, onclick }, icon(name));
}
