/** Changes the player's name. */

import { explain, t } from "../i18n/language.js";
import { failedWith, RequestError } from "../net/errors.js";
import { ensureIdentity } from "../net/sign-in.js";
import { api } from "../old/api.js";
import { identity, noteName } from "../net/identity.js";
import { iconButton } from "../old/buttons.js";
import { openDialog } from "../old/dialog.js";
import { h } from "../old/dom.js";
import { field, onSubmit } from "../old/fields.js";

/** Resolves to why the name was refused, in words, or to null once it is theirs. @param {string} name */
export async function rename(name) {
  await ensureIdentity();
  try {
    noteName(await api("/me", { method: "PATCH", body: { name } }));
    return null;
  } catch (error) {
    return nameRefusal(error);
  }
}

/** Why a name was refused, in words. Any other failure is thrown on. @param {unknown} error */
export function nameRefusal(error) {
  if (!(error instanceof RequestError && failedWith(error, "bad_message", "forbidden")))
    throw error;
  return error.reason === "text_too_long" ? t("me.nameTooLong", error.values) : explain(error);
}

/**
 * A dialog with one field for a name.
 * @param {string} title @param {string} name
 * @param {(name: string) => Promise<string | null>} save resolves to a refusal's words, or null
 * @param {() => unknown} onSaved @param {Child} [note]
 */
export function askName(title, name, save, onSaved, note) {
  const input = h("input", { value: name, required: true, autofocus: true, autocomplete: "off" });
  const problem = h("p", { class: "problem", role: "alert" });
  const button = h("button", { class: "button primary" }, t("me.save"));
  const entry = h("div", { class: "joined" }, field(t("me.name"), input), button);
  const form = h("form", { class: "stack" }, note, entry, problem);
  onSubmit(form, button, async () => {
    problem.textContent = await save(input.value);
    if (problem.textContent) return;
    dialog.close();
    await onSaved();
  });
  const dialog = openDialog(title, form);
  input.select();
}

/** @param {() => unknown} onRenamed */
export function renameButton(onRenamed) {
  const ask = () => askName(t("me.rename"), identity()?.name ?? "", rename, onRenamed);
  const button = iconButton("pencil", t("me.rename"), ask);
  button.dataset.focus = "rename";
  return button;
}
