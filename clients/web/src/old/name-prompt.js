/** Asks a newcomer, who plays under a made-up name, what the others should call them. */

import { browserStore } from "../app/storage.js";
import { t } from "../i18n/language.js";
import { rename } from "../me/name.js";
import { identity, identityEvents } from "../net/identity.js";
import { h } from "./dom.js";
import { field, onSubmit } from "./fields.js";

// The shape of the server's names for guests, such as "Brisk Otter 42".
const MADE_UP = /^[A-Z][a-z]+ [A-Z][a-z]+ \d\d$/;

/** Whether the visitor has not chosen a name yet. */
export function needsName() {
  const player = identity();
  return !player || (MADE_UP.test(player.name) && browserStore.read("named") !== player.id);
}

/**
 * A form of one field, hidden once the visitor has a name of their own. It never stands in their
 * way: `save` stores what is typed, if anything, so a page's main button can call it first. It
 * resolves to false when the name was refused, which the form then explains.
 * @param {() => unknown} [onNamed] @param {AbortSignal} [signal] until which it follows renames made elsewhere
 */
export function namePrompt(onNamed, signal) {
  const input = h("input", { autocomplete: "nickname", placeholder: identity()?.name });
  const problem = h("p", { class: "problem", role: "alert" });
  const button = h("button", { class: "button" }, t("name.save"));
  const element = h(
    "form",
    { class: "stack tight name-prompt", hidden: !needsName() },
    h("div", { class: "joined" }, field(t("name.ask"), input), button),
    problem,
  );

  async function save() {
    const wanted = input.value.trim();
    if (element.hidden || !wanted) return true;
    problem.textContent = await rename(wanted);
    if (problem.textContent) {
      input.focus();
      return false;
    }
    browserStore.write("named", identity()?.id);
    element.hidden = true;
    await onNamed?.();
    return true;
  }

  if (signal) identityEvents.on("name", () => (element.hidden = !needsName()), signal);
  onSubmit(element, button, save);
  return { element, save };
}
