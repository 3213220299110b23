/** Changes the player's name. */

import { useState } from "preact/hooks";

import { explain, t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { failedWith, RequestError } from "../net/errors.js";
import { identity, noteName } from "../net/identity.js";
import { ensureIdentity } from "../net/sign-in.js";
import { IconButton } from "../ui/buttons.js";
import { Dialog, showDialog } from "../ui/dialog.js";
import { Field, Form, Submit } from "../ui/fields.js";

/** Resolves to why the name was refused, in words, or to null once it is theirs. */
export async function rename(name: string) {
  await ensureIdentity();
  try {
    noteName(await api("PATCH /me", { body: { name } }));
    return null;
  } catch (error) {
    return nameRefusal(error);
  }
}

/** Why a name was refused, in words. Any other failure is thrown on. */
export function nameRefusal(error: unknown) {
  if (!(error instanceof RequestError && failedWith(error, "bad_message", "forbidden")))
    throw error;
  const isTooLong = error.reason === "text_too_long";
  return isTooLong ? t("me.nameTooLong", error.values ?? {}) : explain(error);
}

interface NameQuestion {
  title: string;
  name: string;
  note?: string;
  /** Resolves to why the name was refused, or to null. */
  save: (name: string) => Promise<string | null>;
  onSaved?: () => unknown;
}

function NameDialog(props: NameQuestion & { close: () => void }) {
  const [problem, setProblem] = useState<string | null>(null);
  async function submit({ name }: Record<string, string>) {
    const refusal = await props.save(name);
    setProblem(refusal);
    if (refusal) return;
    props.close();
    await props.onSaved?.();
  }
  return (
    <Dialog title={props.title} onClose={props.close}>
      <Form onSubmit={submit}>
        {props.note && <p class="muted">{props.note}</p>}
        <div class="joined">
          <Field label={t("me.name")}>
            <input
              name="name"
              dir="auto"
              defaultValue={props.name}
              required
              autofocus
              autocomplete="off"
              onFocus={(event) => event.currentTarget.select()}
            />
          </Field>
          <Submit class="primary">{t("me.save")}</Submit>
        </div>
        <p class="problem" role="alert">
          {problem}
        </p>
      </Form>
    </Dialog>
  );
}

/** Open a dialog with one field for a name. */
export function askName(question: NameQuestion) {
  void showDialog((close) => <NameDialog {...question} close={close} />);
}

export function RenameButton({ onRenamed }: { onRenamed?: () => unknown }) {
  const title = t("me.rename");
  const ask = () =>
    askName({ title, name: identity()?.name ?? "", save: rename, onSaved: onRenamed });
  return <IconButton icon="pencil" label={title} onClick={ask} />;
}
