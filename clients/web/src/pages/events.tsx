/**
 * The events to enter, and the form that makes one. `?challenge=ROOM&seat=N` makes a challenge,
 * `?club=ID` a club's event, and `?again=ID` one like an earlier event.
 */

import { useTitle } from "../app/frame.js";
import { navigate, type PageProps } from "../app/navigation.js";
import { Pending } from "../app/pending.js";
import { closeOf } from "../daily/days.js";
import { eventAddress } from "../events/course.js";
import { EventForm, type Terms } from "../events/form.js";
import { EventRow, OwnEventRow } from "../events/lists.js";
import { t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { identity } from "../net/identity.js";
import { asPlayer } from "../net/sign-in.js";
import { socket } from "../net/socket.js";
import type { EventInfo, Ghost } from "../protocol/index.js";
import { useAnswer, useTracked } from "../state/answers.js";
import { Icon } from "../ui/icon.js";
import { useNamePrompt } from "../ui/name-prompt.js";
import { Notice } from "../ui/notice.js";

const OWN_EVENTS = 20;

function FormPanel({ from, challenge }: { from: Partial<EventInfo>; challenge?: Ghost }) {
  const name = useNamePrompt();
  const create = async (terms: Terms) => {
    if (!(await name.save())) return;
    const body = { ...terms, club: from.club, challenge };
    navigate(eventAddress(await asPlayer(() => api("POST /events", { body }))));
  };
  return (
    <section class="panel stack">
      <h2>
        <Icon name="people" />
        {t(challenge ? "event.newChallenge" : from.club ? "event.newForClub" : "event.new")}
      </h2>
      {name.prompt && <div class="event-name entering">{name.prompt}</div>}
      <EventForm
        from={from}
        challenge={Boolean(challenge)}
        action={t(challenge ? "event.createChallenge" : "event.create")}
        onSubmit={create}
      />
    </section>
  );
}

function FormAlone({ query }: { query: URLSearchParams }) {
  const [room, event] = [query.get("challenge"), query.get("again")];
  const recorded = useAnswer("GET /rooms/{room}", room ? { room } : null);
  const earlier = useAnswer("GET /events/{event}", event ? { event } : null);
  if ((room && !recorded.value) || (event && !earlier.value))
    return <Pending of={[recorded, earlier]} />;
  const day = recorded.value?.day;
  if (day && closeOf(day) > socket.now()) return <Notice title={t("error.daily_deal.open_day")} />;
  const challenge = room ? { room, seat: Number(query.get("seat")) || 0 } : undefined;
  const from = { ...earlier.value, club: query.get("club") ?? earlier.value?.club };
  if (challenge) {
    // The others get at least the time that the recorded game took.
    const time = recorded.value?.seats[challenge.seat]?.time ?? 0;
    from.time_limit = [600, 900, 1800, 3600].find((limit) => limit > time) ?? 86_400;
  }
  return (
    <div class="page narrow">
      <h1>{t("nav.events")}</h1>
      <FormPanel from={from} challenge={challenge} />
    </div>
  );
}

function Lists() {
  const own = useTracked("GET /me/events", identity() && { limit: OWN_EVENTS }).value?.events ?? [];
  const listed = useTracked("GET /events").value?.events ?? [];
  return (
    <div class="stack">
      {own.length > 0 && (
        <section class="panel stack tight">
          <h2>{t("event.mine")}</h2>
          <ul class="list">
            {own.map((event) => (
              <OwnEventRow key={event.event} event={event} />
            ))}
          </ul>
        </section>
      )}
      {listed.length > 0 && (
        <section class="panel stack tight">
          <h2>{t("event.listed")}</h2>
          <ul class="list">
            {listed.map((event) => (
              <EventRow key={event.event} event={event} />
            ))}
          </ul>
        </section>
      )}
      <section class="panel stack">
        <h2>{t("event.how")}</h2>
        <ol class="event-steps">
          {["link", "play", "table"].map((step) => (
            <li>{t(`event.how.${step}`)}</li>
          ))}
        </ol>
        <a href="/clubs">{t("event.clubs")}</a>
      </section>
    </div>
  );
}

export default function EventsPage({ query }: PageProps) {
  useTitle(t("nav.events"));
  if (["challenge", "club", "again"].some((name) => query.has(name)))
    return <FormAlone query={query} />;
  return (
    <div class="page">
      <h1>{t("nav.events")}</h1>
      <div class="event-columns">
        <FormPanel from={{}} />
        <Lists />
      </div>
    </div>
  );
}
