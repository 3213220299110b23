/** Events as the rows of a list. */

import type { ComponentChildren } from "preact";

import { t } from "../i18n/language.js";
import type { EventInfo, EventResult } from "../protocol/index.js";
import { classes } from "../ui/classes.js";
import { Icon } from "../ui/icon.js";
import {
  dealsInWords,
  eventAddress,
  eventTitle,
  formatMoment,
  headline,
  isUnderWay,
} from "./course.js";

interface LinkRowProps {
  href: string;
  title: string;
  details?: (string | false)[];
  /** A badge. */
  children?: ComponentChildren;
}

/** One link, with a title over a line of details. */
export function LinkRow({ href, title, details = [], children }: LinkRowProps) {
  return (
    <li>
      <a class="event-row" href={href}>
        <span class="stack tight grow">
          <b>
            <bdi>{title}</bdi>
          </b>
          <span class="muted small">{details.filter(Boolean).join(" · ")}</span>
        </span>
        {children}
        <Icon name="next" />
      </a>
    </li>
  );
}

export function EventRow({ event }: { event: EventInfo }) {
  const details = [
    isUnderWay(event) ? t("event.running") : headline(event),
    dealsInWords(event),
    event.entrants > 0 && t("event.entrants", { count: event.entrants }),
  ];
  return (
    <LinkRow href={eventAddress(event)} title={eventTitle(event)} details={details}>
      {event.entered && <span class="badge good">{t("event.youAreIn")}</span>}
    </LinkRow>
  );
}

export function OwnEventRow({ event }: { event: EventResult }) {
  const { phase, at, entrants, rank, hosted } = event;
  const details = [
    phase === "running" ? t("event.running") : formatMoment(at),
    t("event.entrants", { count: entrants }),
    hosted && t("event.youHost"),
  ];
  return (
    <LinkRow href={eventAddress(event)} title={eventTitle(event)} details={details}>
      {phase === "ended" && rank !== null && (
        <span class={classes("badge", rank === 1 && "gold")}>
          {t("seat.place", { place: rank })}
        </span>
      )}
    </LinkRow>
  );
}
