/** A club's events, and the one that repeats weekly. */

import { useState } from "preact/hooks";

import { EventRow } from "../events/lists.js";
import { explain, formatDay, t } from "../i18n/language.js";
import { api } from "../net/api.js";
import type { Body, Club } from "../protocol/index.js";
import { Button, LinkButton } from "../ui/buttons.js";
import { Dialog } from "../ui/dialog.js";
import { Choice, Field, Form, Select, Submit } from "../ui/fields.js";

const SHOWN_EVENTS = 8;

/** Monday is 1, and 1 January 2024 was one. */
const weekdayName = (weekday: number) => formatDay(`2024-01-0${weekday}`, { weekday: "long" });

function WeeklyDialog({ club: { club, name, weekly }, onClose }: { club: Club; onClose(): void }) {
  const [error, setError] = useState<unknown>(null);
  const zone = weekly?.zone ?? Intl.DateTimeFormat().resolvedOptions().timeZone;
  const zones = [...new Set([zone, ...Intl.supportedValuesOf("timeZone")])];
  const params = { club };
  const save = (given: Record<string, string>) => {
    const numbers = { weekday: Number(given.weekday), deals: Number(given.deals) };
    const body = { ...weekly, ...given, ...numbers } as Body<"PUT /clubs/{club}/weekly">;
    return api("PUT /clubs/{club}/weekly", { params, body }).then(onClose, setError);
  };
  const stop = () => api("DELETE /clubs/{club}/weekly", { params }).then(onClose, setError);
  return (
    <Dialog title={t("clubs.weekly")} onClose={onClose}>
      <Form onSubmit={save}>
        <Field label={t("clubs.eventTitle")}>
          <input name="title" required defaultValue={weekly?.title ?? name} />
        </Field>
        <div class="fields">
          <Field label={t("clubs.weekday")}>
            <Select
              name="weekday"
              options={[1, 2, 3, 4, 5, 6, 7].map((day) => [day, weekdayName(day)])}
              initial={weekly?.weekday ?? 5}
            />
          </Field>
          <Field label={t("clubs.time")}>
            <input name="time" type="time" required defaultValue={weekly?.time ?? "18:00"} />
          </Field>
          <Field label={t("clubs.deals")}>
            <input
              name="deals"
              type="number"
              min={1}
              max={24}
              required
              defaultValue={String(weekly?.deals ?? 3)}
            />
          </Field>
        </div>
        <Field label={t("clubs.zone")}>
          <Select name="zone" options={zones.map((each) => [each, each])} initial={zone} />
        </Field>
        <Choice
          legend={t("clubs.pace")}
          name="pace"
          options={["live", "open"].map((pace) => [pace, t(`clubs.${pace}`)])}
          initial={weekly?.pace}
        />
        {weekly && <p class="muted small">{t("clubs.replaces")}</p>}
        <p class="problem" role="alert">
          {error ? explain(error) : null}
        </p>
        <div class="row end">
          {weekly && <Button onClick={stop}>{t("clubs.stopWeekly")}</Button>}
          <Submit class="primary">{t("clubs.save")}</Submit>
        </div>
      </Form>
    </Dialog>
  );
}

export function ClubEvents({ club }: { club: Club }) {
  const [isEditing, setEditing] = useState(false);
  const { weekly } = club;
  const events = club.events.filter((event) => !event.cancelled).slice(0, SHOWN_EVENTS);
  return (
    <section class="panel stack club-events">
      <h2>{t("clubs.events")}</h2>
      {weekly && (
        <p class="muted">{t("clubs.every", { ...weekly, day: weekdayName(weekly.weekday) })}</p>
      )}
      {events.length ? (
        <ul class="list">
          {events.map((event) => (
            <EventRow key={event.event} event={event} />
          ))}
        </ul>
      ) : (
        <p class="muted">{t("clubs.noEvents")}</p>
      )}
      <div class="row">
        <LinkButton href={`/events?club=${club.club}`}>{t("clubs.newEvent")}</LinkButton>
        {club.admin && <Button onClick={() => setEditing(true)}>{t("clubs.weekly")}</Button>}
      </div>
      {club.admin && isEditing && <WeeklyDialog club={club} onClose={() => setEditing(false)} />}
    </section>
  );
}
