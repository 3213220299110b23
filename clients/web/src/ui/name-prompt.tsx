/** Asks a newcomer, who plays under a made-up name, what the others should call them. */

import { useRef, useState } from "preact/hooks";

import { browserStore } from "../app/storage.js";
import { t } from "../i18n/language.js";
import { rename } from "../me/name.js";
import { identity } from "../net/identity.js";
import { Field, Form, Submit } from "./fields.js";

// The shape of the server's names for guests, such as "Brisk Otter 42".
const MADE_UP = /^[A-Z][a-z]+ [A-Z][a-z]+ \d\d$/;

/** Whether the visitor has not chosen a name yet. */
export function needsName() {
  const player = identity();
  return !player || (MADE_UP.test(player.name) && browserStore.read("named") !== player.id);
}

/**
 * `prompt` is a form of one field, and nothing once the visitor has a name of their own. It never
 * stands in their way: `save` stores what is typed, if anything, so a page's main button can call it
 * first. It resolves to false when the name was refused, which the form then explains.
 */
export function useNamePrompt(onNamed?: () => unknown) {
  const input = useRef<HTMLInputElement>(null);
  const [problem, setProblem] = useState<string | null>("");

  async function save() {
    const wanted = input.current?.value.trim();
    if (!wanted) return true;
    const refusal = await rename(wanted);
    setProblem(refusal);
    if (refusal) {
      input.current?.focus();
      return false;
    }
    browserStore.write("named", identity()?.id);
    await onNamed?.();
    return true;
  }

  const prompt = needsName() && (
    <Form class="stack tight name-prompt" onSubmit={save}>
      <div class="joined">
        <Field label={t("name.ask")}>
          <input ref={input} autocomplete="nickname" placeholder={identity()?.name} />
        </Field>
        <Submit>{t("name.save")}</Submit>
      </div>
      <p class="problem" role="alert">
        {problem}
      </p>
    </Form>
  );
  return { prompt, save };
}
