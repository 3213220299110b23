/** The home page's live parts: the next heat, and what is happening on the site. */

import { navigate } from "../app/navigation.js";
import { dayAt } from "../daily/days.js";
import { formatTime, t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { identity } from "../net/identity.js";
import { asPlayer } from "../net/sign-in.js";
import type { EventInfo, Me } from "../protocol/index.js";
import { isLive } from "../spectate/listing.js";
import { useAnswer, useTracked } from "../state/answers.js";
import { useNow, useOnChange } from "../state/lifetime.js";
import { tabHidden } from "../state/visibility.js";
import { Button, LinkButton } from "../ui/buttons.js";
import { Icon } from "../ui/icon.js";
import { EventClock } from "./clock.js";
import { eventAddress, isOver } from "./course.js";
import { EventRow, LinkRow, OwnEventRow } from "./lists.js";

const HEAT_NEWS_MILLISECONDS = 3_600_000;
const EVENTS_SHOWN = 3;
const OWN_EVENTS_READ = 10;

const useListed = () => useTracked("GET /events").value?.events ?? [];

/** The first heat that the viewer is in, or could still play. */
function nextHeat(events: EventInfo[], me: Me | null) {
  const spentDay = me && me.today.state !== "unused" ? me.today.day : null;
  return events.find((event) => {
    const isPlaying = event.entered && event.phase === "running";
    const isPlayable = dayAt(Number(event.starts_at)) !== spentDay;
    return event.host === null && !isOver(event) && (isPlaying || isPlayable);
  });
}

/** A heat shows only in its last hour, or once someone has entered. */
export function NextHeat({ me }: { me: Me | null }) {
  const heat = nextHeat(useListed(), me);
  const now = useNow(heat ? 30_000 : null);
  if (!heat || (!heat.entrants && Number(heat.starts_at) - now > HEAT_NEWS_MILLISECONDS))
    return null;
  const enter = async () => {
    await asPlayer(() => api("POST /events/{event}/entry", { params: { event: heat.event } }));
    navigate(eventAddress(heat));
  };
  const time = formatTime(Number(heat.starts_at), {
    weekday: "long",
    hour: "numeric",
    minute: "2-digit",
  });
  return (
    <section class="panel heat">
      <div class="stack tight grow">
        <h2>
          <Icon name="flag" />
          {heat.phase === "waiting" ? t("home.heat", { time }) : t("home.heatNow")}
        </h2>
        <p class="muted small">
          {t("home.heatText")}
          {heat.entrants > 0 && ` ${t("home.heatEntrants", { count: heat.entrants })}`}
        </p>
      </div>
      <EventClock event={heat} />
      {heat.entered ? (
        <LinkButton href={eventAddress(heat)} icon="check">
          {t("home.heatOpen")}
        </LinkButton>
      ) : (
        <Button onClick={enter}>{t("home.heatEnter")}</Button>
      )}
    </section>
  );
}

/**
 * The viewer's events that have not ended. The home page is open in many idle tabs, so these are
 * tracked only once there is one. Until then they are read again when a game begins or ends, and
 * when the tab comes back.
 */
function useOwnEvents(me: Me | null) {
  const params = identity() && { limit: OWN_EVENTS_READ };
  const read = useAnswer("GET /me/events", params);
  useOnChange(() => tabHidden.value || read.reload(), [tabHidden.value, me?.running[0]?.room]);
  const unended = (answer = read.value) =>
    answer?.events.filter(({ phase }) => phase !== "ended") ?? [];
  return unended(useTracked("GET /me/events", unended().length ? params : null).value);
}

export function Happening({ day, me }: { day: string; me: Me | null }) {
  const events = useListed();
  const rooms = useTracked("GET /rooms").value?.rooms ?? [];
  const attempts = useTracked("GET /daily/{day}/live", { day }).value?.total ?? 0;
  const own = useOwnEvents(me);

  const races = rooms.filter(isLive).length;
  const lobbies = rooms.filter(
    (room) => room.phase === "lobby" && !room.rated && room.players.length < room.seats,
  ).length;
  const heat = nextHeat(events, me)?.event;
  const mine = own.filter(({ event }) => event !== heat).slice(0, EVENTS_SHOWN);
  const others = events
    .filter(({ event, phase, host }) => (host || phase === "running") && event !== heat)
    .filter(({ event }) => !mine.some((each) => each.event === event))
    .slice(0, EVENTS_SHOWN);
  if (!mine.length && !others.length && !attempts && !races && !lobbies) return null;
  return (
    <section class="panel stack tight happening">
      <h2>
        <Icon name="eye" />
        {t("home.now")}
      </h2>
      <ul class="list">
        {mine.map((event) => (
          <OwnEventRow key={event.event} event={event} />
        ))}
        {others.map((event) => (
          <EventRow key={event.event} event={event} />
        ))}
        {attempts > 0 && (
          <LinkRow href="/daily?results" title={t("home.attempts", { count: attempts })} />
        )}
        {races > 0 && <LinkRow href="/tv" title={t("home.races", { count: races })} />}
        {lobbies > 0 && <LinkRow href="/watch" title={t("home.lobbies", { count: lobbies })} />}
      </ul>
    </section>
  );
}
