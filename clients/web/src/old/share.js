/** Passing a text or a link on. */

import { t } from "../i18n/language.js";
import { actionButton } from "./buttons.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { field } from "./fields.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";

/** A site on plain HTTP has no clipboard, so there the text is shown, ready selected. @param {string} text */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast(t("copied"));
  } catch {
    const field = h("textarea", { readonly: true, rows: 6, "aria-label": t("copy") }, text);
    openDialog(t("copy"), field);
    field.focus();
    field.select();
  }
}

/** The share sheet on a touch screen, and the clipboard elsewhere. @param {string} text */
export async function shareText(text) {
  if (!navigator.share || !matchMedia("(pointer: coarse)").matches) return copyText(text);
  await navigator
    .share({ text })
    .catch((error) => (error.name === "AbortError" ? undefined : copyText(text)));
}

/** A link to pass on, with a button that shares it. @param {string} label @param {string} link */
export function linkField(label, link) {
  const box = h("input", { readonly: true, value: link, onfocus: () => box.select() });
  const copy = actionButton({}, () => shareText(link), icon("copy"), t("copy"));
  return h("div", { class: "joined" }, field(label, box), copy);
}
