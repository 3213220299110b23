/** The form with which a host sets up a race. */

import { useState } from "preact/hooks";

import { t } from "../i18n/language.js";
import {
  DifficultyField,
  type GameFields,
  NumberField,
  VariantField,
} from "../room/deal-fields.js";
import { DelayField } from "../room/delay-field.js";
import { startGame } from "../room/start.js";
import { formatLimit } from "../room/terms.js";
import { dealNumber } from "../rules/cards.js";
import { Choice, Field, Form, Select, Submit } from "../ui/fields.js";

const SEATS = [2, 3, 4, 5, 6, 7, 8];
const LIMIT_MINUTES = [2, 3, 5, 10, 15, 30, 60, 1440];

function create(values: Record<string, string>) {
  const {
    title,
    deal,
    number = "",
    variant,
    difficulty,
    seats,
    limit,
    spectators,
    delay,
    hints,
    listed,
  } = values;
  return startGame({
    mode: "race",
    deal: deal === "daily" ? deal : dealNumber(number),
    variant,
    difficulty: difficulty || undefined,
    seats: Number(seats),
    // Two are complete when both are ready. More should not be left behind by the first two.
    start: Number(seats) > 2 ? "host" : "ready",
    title: title.trim() || undefined,
    time_limit: Number(limit),
    spectators,
    delay: Number(delay),
    hints: Boolean(hints),
    listed: Boolean(listed),
  } as GameFields);
}

const choice = (name: string, values: string[]) => ({
  name,
  legend: t(`race.${name}`),
  options: values.map((value) => [value, t(`race.${name}.${value}`)] as const),
});

export function HostForm() {
  const [deal, setDeal] = useState("drawn");
  const [variant, setVariant] = useState<VariantName>("freecell");
  const limits = LIMIT_MINUTES.map((minutes) => [minutes * 60, formatLimit(minutes * 60)] as const);
  return (
    <Form onSubmit={create}>
      <Field label={t("race.name")}>
        <input name="title" autocomplete="off" />
      </Field>
      <Choice {...choice("deal", ["drawn", "daily", "number"])} value={deal} onChange={setDeal} />
      {deal === "number" && <NumberField required />}
      <div class="fields host-fields">
        {/* The daily game has one variant, which is also the server's default. */}
        {deal !== "daily" && <VariantField value={variant} onChange={setVariant} />}
        {deal === "drawn" && variant === "freecell" && <DifficultyField />}
        <Field label={t("race.seats")}>
          <Select name="seats" options={SEATS.map((count) => [count, String(count)])} />
        </Field>
        <Field label={t("race.limit")}>
          <Select name="limit" options={limits} initial={900} />
        </Field>
        <DelayField initial={0} />
      </div>
      <Choice {...choice("spectators", ["boards", "progress"])} />
      <div class="row host-checks">
        {["hints", "listed"].map((name) => (
          <label class="check">
            <input type="checkbox" name={name} />
            {t(`race.${name}`)}
          </label>
        ))}
      </div>
      <Submit class="primary">{t("race.create")}</Submit>
    </Form>
  );
}
