/** Changes the player's name. */

import { t } from "../i18n/language.js";
import { api, ensureIdentity, failedWith, identity, setIdentity } from "../net/api.js";
import { iconButton } from "../ui/buttons.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { field, onSubmit } from "../ui/fields.js";

const NAME_LENGTH = 24;

/** @param {() => unknown} onRenamed */
function askName(onRenamed) {
  const input = h("input", {
    value: identity()?.name,
    required: true,
    autofocus: true,
    autocomplete: "nickname",
  });
  const problem = h("p", { class: "problem", role: "alert" });
  const save = h("button", { class: "button primary" }, t("me.save"));
  const rename = async () => {
    const known = await ensureIdentity();
    try {
      const { name } = await api("/me", { method: "PATCH", body: { name: input.value } });
      setIdentity({ ...known, name });
    } catch (error) {
      if (!failedWith(error, "bad_message")) throw error;
      const tooLong = [...input.value.trim()].length > NAME_LENGTH;
      problem.textContent = t(tooLong ? "me.nameTooLong" : "me.nameRefused", {
        limit: NAME_LENGTH,
      });
      return;
    }
    dialog.close();
    await onRenamed();
  };
  const form = h(
    "form",
    { class: "stack" },
    h("div", { class: "joined" }, field(t("me.name"), input), save),
    problem,
  );
  onSubmit(form, save, rename);
  const dialog = openDialog(t("me.rename"), form);
  input.select();
}

/** @param {() => unknown} onRenamed */
export function renameButton(onRenamed) {
  const button = iconButton("pencil", t("me.rename"), () => askName(onRenamed));
  button.dataset.focus = "rename";
  return button;
}
