/** The fields that say which game to deal. */

import { useState } from "preact/hooks";

import { t } from "../i18n/language.js";
import { socket } from "../net/socket.js";
import type { CreateRequest } from "../protocol/index.js";
import { dealNumber } from "../rules/cards.js";
import { VARIANT_NAMES } from "../rules/variants.js";
import { Field, Form, Select, Submit } from "../ui/fields.js";

/** The fields of `create`. */
export type GameFields = Omit<CreateRequest, "t" | "ref">;

export function VariantField(props: {
  value?: VariantName;
  initial?: VariantName;
  onChange?: (variant: VariantName) => void;
}) {
  const options = VARIANT_NAMES.map((name) => [name, t(`variant.${name}`)] as const);
  return (
    <Field label={t("game.variant")}>
      <Select name="variant" options={options} {...props} />
    </Field>
  );
}

/**
 * Sent as `difficulty`, which is empty for any. It applies only to a drawn deal of FreeCell itself,
 * and only the server can draw one.
 */
export function DifficultyField() {
  if (socket.status === "offline" || socket.status === "unavailable") return null;
  const options = ["", "easy", "medium", "hard"].map(
    (name) => [name, t(`difficulty.${name || "any"}`)] as const,
  );
  return (
    <Field label={t("difficulty.title")}>
      <Select name="difficulty" options={options} />
    </Field>
  );
}

/** Sent as `number`. */
export function NumberField({
  onText,
  ...props
}: {
  required?: boolean;
  autofocus?: boolean;
  placeholder?: string;
  onText?: (text: string) => void;
}) {
  const check = ({ currentTarget: input }: { currentTarget: HTMLInputElement }) => {
    const text = input.value.trim();
    input.setCustomValidity(!input.value || dealNumber(text) ? "" : t("game.badNumber"));
    onText?.(text);
  };
  return (
    <Field label={t("game.number")}>
      <input name="number" inputMode="numeric" autocomplete="off" onInput={check} {...props} />
    </Field>
  );
}

interface Props {
  /** The button's words. */
  action: string;
  variant?: VariantName;
  autofocus?: boolean;
  onDeal: (fields: GameFields) => unknown;
}

/** Asks for a solo game: by its number, or drawn. */
export function DealForm({ action, variant: first = "freecell", autofocus, onDeal }: Props) {
  const [variant, setVariant] = useState(first);
  const [number, setNumber] = useState("");
  const submit = (values: Record<string, string>) =>
    onDeal({
      mode: "solo",
      variant,
      deal: dealNumber(values.number) ?? undefined,
      difficulty: (values.difficulty || undefined) as GameFields["difficulty"],
    });
  return (
    <Form onSubmit={submit}>
      <div class="fields">
        <NumberField placeholder={t("menu.anyNumber")} autofocus={autofocus} onText={setNumber} />
        <VariantField value={variant} onChange={setVariant} />
      </div>
      {!number && variant === "freecell" && <DifficultyField />}
      <Submit class="primary">{action}</Submit>
    </Form>
  );
}
