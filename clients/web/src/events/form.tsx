/** The form that makes an event, or edits one. What few hosts change is folded away. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { t } from "../i18n/language.js";
import { socket } from "../net/socket.js";
import type { EventEdit, EventInfo, NewEvent } from "../protocol/index.js";
import { VariantField } from "../room/deal-fields.js";
import { DelayField } from "../room/delay-field.js";
import { formatLimit } from "../room/terms.js";
import { Choice, Field, Form, Select, Submit } from "../ui/fields.js";
import { dealList } from "./deal-list.js";

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const [MOST_ROUNDS, MOST_DAYS] = [24, 31];
const EVENING_HOUR = 19;

export type Terms = NewEvent & EventEdit;
type Kind = "now" | "later" | "open";
type Source = "drawn" | "chosen" | "daily";

interface Props {
  /** An event to take the terms from. */
  from: Partial<EventInfo>;
  /** Whether its times and its deals' numbers are kept too. */
  editing?: boolean;
  /** Whether a recorded game brings the deal. */
  challenge?: boolean;
  /** The button's words. */
  action: string;
  onSubmit: (terms: Terms) => unknown;
}

/** A moment as a `datetime-local` field has it. */
const localText = (time: number) =>
  new Date(time - new Date(time).getTimezoneOffset() * MINUTE).toISOString().slice(0, 16);

/** The next evening that is at least an hour away, or one some days after that. */
function evening(days = 0) {
  const date = new Date(socket.now() + HOUR);
  date.setDate(date.getDate() + days + Number(date.getHours() >= EVENING_HOUR));
  return date.setHours(EVENING_HOUR, 0, 0, 0);
}

function TimeField({ name, initial }: { name: string; initial: number }) {
  const now = socket.now();
  return (
    <Field label={t(`event.form.${name}`)}>
      <input
        type="datetime-local"
        name={name}
        required
        defaultValue={localText(initial)}
        min={localText(now + MINUTE)}
        max={localText(now + MOST_DAYS * DAY)}
      />
    </Field>
  );
}

interface AmountProps {
  name: string;
  usual: number[];
  initial: number;
  format: (value: number) => string;
}

/** Offers the usual values, and the event's own if it is none of them. */
function AmountField({ name, usual, initial, format }: AmountProps) {
  const values = [...new Set([...usual, initial])].sort((one, other) => one - other);
  return (
    <Field label={t(`event.form.${name}`)}>
      <Select name={name} options={values.map((each) => [each, format(each)])} initial={initial} />
    </Field>
  );
}

function Check({ name, initial }: { name: string; initial?: boolean }) {
  return (
    <label class="check">
      <input type="checkbox" name={name} defaultChecked={initial} />
      {t(`event.form.${name}`)}
    </label>
  );
}

function NumbersField({ initial }: { initial: string }) {
  const [text, setText] = useState(initial);
  const input = useRef<HTMLInputElement>(null);
  const deals = dealList(text);
  const isGood = deals !== null && deals.length <= MOST_ROUNDS;
  const problem = isGood ? "" : t("event.form.badNumbers", { most: MOST_ROUNDS });
  useLayoutEffect(() => input.current!.setCustomValidity(problem), [problem]);
  return (
    <Field label={t("event.form.numbers")}>
      <input
        ref={input}
        name="numbers"
        value={text}
        placeholder="617, 1941, 11982"
        autocomplete="off"
        required
        onInput={(event) => setText(event.currentTarget.value)}
        // A field that is folded away cannot show what is wrong with it.
        onInvalid={(event) => (event.currentTarget.closest("details")!.open = true)}
      />
      <span class="small">
        {isGood && `${t("event.deals", { count: deals.length })}: ${deals.join(" · ")}`}
      </span>
    </Field>
  );
}

const worded = <Value extends string>(prefix: string, values: Value[]) =>
  values.map((value) => [value, t(`${prefix}.${value}`)] as const);

export function EventForm({ from, editing, challenge, action, onSubmit }: Props) {
  const kept = editing ? from : {};
  const firstSource = from.daily ? "daily" : kept.chosen ? "chosen" : "drawn";
  const [kind, setKind] = useState<Kind>(
    challenge || from.pace === "open" ? "open" : kept.starts_at ? "later" : "now",
  );
  const [wantedSource, setSource] = useState<Source>(firstSource);
  const isOpen = kind === "open";
  const sources: Source[] = isOpen ? ["drawn", "chosen"] : ["drawn", "chosen", "daily"];
  const source = challenge ? null : sources.includes(wantedSource) ? wantedSource : "drawn";
  const usualTitle = t(challenge ? "event.form.challengeTitle" : "event.form.usualTitle");

  function submit(given: Record<string, string>) {
    const moment = (text?: string) => (text ? new Date(text).getTime() : null);
    const deals = {
      drawn: Number(given.count),
      chosen: dealList(given.numbers ?? "") ?? [],
      daily: "daily" as const,
    };
    return onSubmit({
      title: given.title.trim() || usualTitle,
      pace: isOpen ? "open" : "live",
      deals: source ? deals[source] : undefined,
      variant: (given.variant ?? "freecell") as VariantName,
      rank_by: given.rank_by as Terms["rank_by"],
      time_limit: Number(given.limit),
      pause: given.pause ? Number(given.pause) : undefined,
      starts_at: moment(given.starts),
      ends_at: moment(given.ends),
      spectators: given.spectators as Terms["spectators"],
      delay: given.delay ? Number(given.delay) : undefined,
      bots: "bots" in given,
      listed: "listed" in given,
    });
  }

  return (
    <Form class="stack event-form" onSubmit={submit}>
      {!challenge && (
        <Choice
          legend={t("event.form.kind")}
          name="kind"
          options={worded<Kind>("event.form.kind", ["now", "later", "open"])}
          value={kind}
          onChange={setKind}
        />
      )}
      <p class="muted small">{t(`event.form.about.${challenge ? "challenge" : kind}`)}</p>
      <Field label={t("event.form.title")}>
        <input name="title" defaultValue={from.title} placeholder={usualTitle} autocomplete="off" />
      </Field>
      <div class="fields">
        {source === "drawn" && (
          <AmountField
            name="count"
            usual={Array.from({ length: MOST_ROUNDS }, (_, index) => index + 1)}
            initial={from.rounds ?? 3}
            format={String}
          />
        )}
        {(kind === "later" || (isOpen && kept.pace === "open")) && (
          <TimeField name="starts" initial={kept.starts_at ?? evening()} />
        )}
        {isOpen && <TimeField name="ends" initial={kept.ends_at ?? evening(7)} />}
      </div>
      <details open={firstSource !== "drawn"}>
        <summary>{t("event.form.more")}</summary>
        <div class="stack">
          {source && (
            <div class="fields">
              <Field label={t("event.form.source")}>
                <Select
                  name="source"
                  options={worded("event.form.source", sources)}
                  value={source}
                  onChange={setSource}
                />
              </Field>
              {source !== "daily" && <VariantField initial={from.variant} />}
            </div>
          )}
          {source === "chosen" && (
            <NumbersField initial={(kept.chosen && kept.deals?.filter(Boolean).join(", ")) || ""} />
          )}
          <div class="fields">
            <AmountField
              name="limit"
              usual={[180, 300, 600, 900, 1800, 3600]}
              initial={from.time_limit ?? 600}
              format={formatLimit}
            />
            {!isOpen && (
              <AmountField
                name="pause"
                usual={[10, 20, 30, 60, 120]}
                initial={from.pause ?? 20}
                format={(count) => t("event.seconds", { count })}
              />
            )}
          </div>
          <div class="fields">
            <Field label={t("event.form.rankBy")}>
              <Select
                name="rank_by"
                options={worded("event.rankBy", ["time", "score"])}
                initial={from.rank_by}
              />
            </Field>
            {!isOpen && (
              <Field label={t("race.spectators")}>
                <Select
                  name="spectators"
                  options={worded("race.spectators", ["boards", "progress"])}
                  initial={from.spectators}
                />
              </Field>
            )}
            {!isOpen && <DelayField initial={from.delay ?? 20} />}
          </div>
          <Check name="bots" initial={from.bots} />
          {!from.club && <Check name="listed" initial={from.listed} />}
        </div>
      </details>
      <Submit class="primary large">{action}</Submit>
    </Form>
  );
}
