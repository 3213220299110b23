/** A line that shows for a moment. */

import { fill, h } from "./dom.js";

const TOAST_MILLISECONDS = 4000;

const toasts = h("div", { class: "toasts", role: "status" });
document.body.append(toasts);

/** @type {Set<(text: string) => boolean>} */
const diversions = new Set();

/** A toast would cover a table's cards, so a table shows it. @param {(text: string) => boolean} show says whether it did @param {AbortSignal} signal */
export function divertToasts(show, signal) {
  diversions.add(show);
  signal.addEventListener("abort", () => diversions.delete(show));
}

/** @param {string} text */
export function toast(text, milliseconds = TOAST_MILLISECONDS) {
  if ([...diversions].some((show) => show(text))) return;
  const message = h("p", null, text);
  fill(toasts, message);
  setTimeout(() => message.remove(), milliseconds);
}
