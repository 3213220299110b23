/** What leaves an event's page: its link, its calendar file and its standings. */

import { useState } from "preact/hooks";

import { t } from "../i18n/language.js";
import { linkTo } from "../net/site.js";
import { api, pathOf } from "../net/api.js";
import type { EventInfo } from "../protocol/index.js";
import type { EventView } from "../state/event.js";
import { Button, LinkButton } from "../ui/buttons.js";
import { classes } from "../ui/classes.js";
import { FileLink } from "../ui/download.js";
import { isolated } from "../ui/player.js";
import { QrCode } from "../ui/qr.js";
import { copyText, LinkField } from "../ui/share.js";
import { eventAddress, eventTitle, isOver } from "./course.js";
import { linesForChat } from "./lines.js";

const COPIED_ENTRIES = 50;

interface FileProps {
  event: EventInfo;
  name: "calendar.ics" | "standings.csv";
  children: string;
}

function EventFile({ event: { event, club }, name, children }: FileProps) {
  const href = pathOf(`GET /events/{event}/${name}`, { event });
  return (
    <FileLink href={href} name={name} isPrivate={club !== null}>
      {children}
    </FileLink>
  );
}

export function Invitation({ view: { event, mayHost } }: { view: EventView }) {
  // The server draws each code, so a crowd of guests gets theirs only on a press.
  const [wantsCode, setWantsCode] = useState(false);
  if (isOver(event)) return null;
  const address = eventAddress(event);
  const hasDate = event.phase === "waiting" ? event.starts_at !== null : event.pace === "open";
  const hasCode = mayHost || wantsCode;
  return (
    <section class="panel event-invitation">
      <div class="stack">
        <LinkField label={t(event.club ? "event.linkClub" : "event.link")} link={linkTo(address)} />
        <div class="row">
          <LinkButton href={`${address}?screen`} target="_blank" icon="tv">
            {t("event.projector")}
          </LinkButton>
          {hasDate && (
            <EventFile event={event} name="calendar.ics">
              {t("event.calendar")}
            </EventFile>
          )}
          {!mayHost && (
            <Button aria-expanded={wantsCode} onClick={() => setWantsCode(!wantsCode)}>
              {t("event.qr")}
            </Button>
          )}
        </div>
      </div>
      {hasCode && <QrCode path={address} size={132} />}
    </section>
  );
}

async function copyStandings(event: EventInfo) {
  const params = { event: event.event, limit: COPIED_ENTRIES };
  const { total, entries } = await api("GET /events/{event}/standings", { params });
  const state = t(event.phase === "ended" ? "event.final" : "event.soFar");
  const lines = [
    `${isolated(eventTitle(event))} · ${state}`,
    ...linesForChat(entries, total - entries.length),
    linkTo(eventAddress(event)),
  ];
  await copyText(lines.join("\n"));
}

export function Exports({ event }: { event: EventInfo }) {
  if (event.phase === "waiting") return null;
  const hasEnded = event.phase === "ended";
  return (
    <div class="row event-exports">
      {!event.cancelled && (
        <>
          <Button
            class={classes(hasEnded && "primary")}
            icon="copy"
            onClick={() => copyStandings(event)}
          >
            {t("event.copy")}
          </Button>
          <EventFile event={event} name="standings.csv">
            CSV
          </EventFile>
        </>
      )}
      {hasEnded && event.host && (
        <LinkButton href={`/events?again=${event.event}`} icon="again">
          {t("event.again")}
        </LinkButton>
      )}
    </div>
  );
}
