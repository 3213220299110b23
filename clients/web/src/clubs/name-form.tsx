import { useState } from "preact/hooks";

import { explain, t } from "../i18n/language.js";
import { Field, Form, Submit } from "../ui/fields.js";

interface Props {
  initial?: string;
  /** The button's words. */
  action: string;
  onSave: (name: string) => Promise<unknown>;
}

/** Asks for a club's name, and explains a refusal beside the field. */
export function ClubNameForm({ initial, action, onSave }: Props) {
  const [error, setError] = useState<unknown>(null);
  return (
    <Form onSubmit={({ name }) => onSave(name).catch(setError)}>
      <div class="joined">
        <Field label={t("clubs.name")}>
          <input name="name" required defaultValue={initial} placeholder={t("clubs.example")} />
        </Field>
        <Submit class="primary">{action}</Submit>
      </div>
      <p class="problem" role="alert">
        {error ? explain(error) : null}
      </p>
    </Form>
  );
}
