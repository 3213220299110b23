import { formatClock, t } from "../i18n/language.js";
import type { EventInfo } from "../protocol/index.js";
import { useNow } from "../state/lifetime.js";
import { type Stage, stageOf } from "./course.js";

const DAY = 86_400_000;

/** The time until a moment, by the server's clock. */
export function TimeUntil({ moment }: { moment: number }) {
  const left = moment - useNow(200);
  const time = formatClock(Math.ceil((left % DAY) / 1000) * 1000);
  return <>{left < DAY ? time : t("event.daysAnd", { days: Math.floor(left / DAY), time })}</>;
}

/** Counts down to the moment that everyone in the event waits for, if there is one. */
export function EventClock({ event }: { event: EventInfo }) {
  const moments: Partial<Record<Stage, number | null>> = {
    waiting: event.starts_at,
    pause: event.round_starts_at,
    round: event.round_ends_at,
    open: event.ends_at,
  };
  const moment = moments[stageOf(event)];
  if (!moment) return null;
  return (
    <span class="event-clock" role="timer">
      <TimeUntil moment={moment} />
    </span>
  );
}
