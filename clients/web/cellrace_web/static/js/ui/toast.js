/** A line that shows for a moment. */

import { fill, h } from "./dom.js";

const TOAST_MILLISECONDS = 4000;

const toasts = h("div", { class: "toasts", role: "status" });
document.body.append(toasts);

/** @param {string} text */
export function toast(text) {
  const message = h("p", null, text);
  fill(toasts, message);
  setTimeout(() => message.remove(), TOAST_MILLISECONDS);
}
