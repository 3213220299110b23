/** The top of an event's page: what is happening, and the one thing that the viewer can do. */

import { explain, formatClock, t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { failedWith } from "../net/errors.js";
import { identity } from "../net/identity.js";
import { asPlayer } from "../net/sign-in.js";
import type { EventInfo } from "../protocol/index.js";
import { formatLimit } from "../room/terms.js";
import type { EventView } from "../state/event.js";
import { useNow } from "../state/lifetime.js";
import { Button, LinkButton, useWork } from "../ui/buttons.js";
import { classes } from "../ui/classes.js";
import { useNamePrompt } from "../ui/name-prompt.js";
import { nameInText } from "../ui/player.js";
import { EventClock, TimeUntil } from "./clock.js";
import { headline, isOver, isRunning, stageOf } from "./course.js";
import { agreesTo } from "./hosting.js";
import { namesInWords } from "./lines.js";
import { ChallengeOutcome, DayOutcome, OwnOutcome } from "./outcome.js";
import type { OwnGame } from "./own-game.js";

/** Whether the viewer has seen the boards of the only round that is left. */
const hasNoRoundLeft = ({ first_round, rounds }: EventInfo) => first_round > rounds;

/** A game of an open event ends with the event, if that comes before its own time limit. */
function TimeForAGame({ event: { ends_at, time_limit } }: { event: EventInfo }) {
  const left = Number(ends_at) - useNow();
  if (left < time_limit * 1000) return <>{t("event.openTextShort", { time: formatClock(left) })}</>;
  return <>{t("event.openText", { limit: formatLimit(time_limit) })}</>;
}

/** What the viewer should know of their own part. */
function advice({ event, own }: EventView, refusal: unknown) {
  const stage = stageOf(event);
  if (event.removed) return t("event.removed");
  if (isOver(event)) return null;
  if (refusal) return failedWith(refusal, "daily_deal") ? t("event.attemptUsed") : explain(refusal);
  if (hasNoRoundLeft(event)) return t("event.peekedLast");
  if (event.first_round > (event.round ?? 1)) return t("event.peeked");
  if (stage === "open")
    return event.played < event.rounds ? <TimeForAGame event={event} /> : t("event.allPlayed");
  if (event.entered) {
    if (event.pace === "open") return t("event.enteredOpen");
    if (stage === "waiting") return t("event.enteredEarly");
    if (stage === "round" && event.round === event.rounds) return t("event.enteredLast");
    // Someone who has finished is told instead for whom the round waits.
    return stage === "round" && own ? null : t("event.entered");
  }
  if (event.daily) return t("event.dailyText");
  return t(stage === "round" ? "event.lateText" : "event.inviteText");
}

/** For whom the event waits, and for how long. */
export function Wait({ view: { event, digest, own, mayHost } }: { view: EventView }) {
  if (event.phase === "waiting" && event.starts_at === null && event.host && !mayHost)
    return <p>{t("event.waitsForHost", { name: nameInText(event.host) })}</p>;
  if (stageOf(event) !== "round" || digest?.round !== event.round) return null;
  if (digest.away_until !== null && digest.away.length > 0) {
    return (
      <p class="event-wait">
        {t("event.waitsForAway", { names: namesInWords(digest.away, digest.away_total) })}{" "}
        <b role="timer">
          <TimeUntil moment={digest.away_until} />
        </b>
      </p>
    );
  }
  if (!own || isRunning(own) || !digest.playing) return null;
  const known = [...digest.leaders, ...digest.nearby].filter(isRunning);
  const players = [...new Map(known.map(({ player }) => [player.id, player])).values()];
  return (
    <p class="event-wait">
      {players.length
        ? t("event.waitsForPlayers", { names: namesInWords(players, digest.playing) })
        : t("event.stillPlaying", { playing: digest.playing, dealt: digest.dealt })}
    </p>
  );
}

function mainWords(event: EventInfo, refusal: unknown) {
  if (isOver(event) || event.removed || hasNoRoundLeft(event)) return null;
  if (stageOf(event) === "open") {
    if (event.played >= event.rounds) return null;
    return event.rounds === 1 ? t("event.play") : t("event.playRound", { round: event.played + 1 });
  }
  if (event.entered || refusal) return null;
  return t(event.host && event.host.id === identity()?.id ? "event.playToo" : "event.enter");
}

export function Status({ view, game }: { view: EventView; game: OwnGame }) {
  const { event, own } = view;
  const stage = stageOf(event);
  const params = { event: event.event };
  const name = useNamePrompt();
  const { busy, run } = useWork();
  const main = mainWords(event, game.refusal);
  const go = () =>
    run(async () => {
      if (!(await name.save())) return;
      if (!event.entered) await asPlayer(() => api("POST /events/{event}/entry", { params }));
      if (stage === "open") await game.playNext();
    });
  // Enter in the name's field does what the main button does, unless that would start a clock.
  const enterInstead = (submission: Event) => {
    if (!main || stage === "open") return;
    submission.preventDefault();
    submission.stopPropagation();
    void go();
  };
  // Withdraw comes to stand where Enter was, so a double tap must not be enough.
  const withdraw = async () =>
    (await agreesTo("withdraw")) && api("DELETE /events/{event}/entry", { params });
  const hasPlayed = event.played > 0 || own || (event.pace === "open" && event.game);
  const mayWithdraw = event.entered && !hasPlayed && !isOver(event) && stage !== "round";
  const unfinished = isOver(event) && !event.daily && !game.room && event.game;
  const words = advice(view, game.refusal);
  return (
    <section class="panel felt event-status">
      <h2 aria-live="polite">{headline(event)}</h2>
      <EventClock event={event} />
      <OwnOutcome view={view} room={game.room} />
      {event.daily && <DayOutcome view={view} />}
      {event.challenge && <ChallengeOutcome view={view} />}
      <Wait view={view} />
      {words && <p class="muted">{words}</p>}
      {name.prompt && (main || (event.entered && !isOver(event))) && (
        <div class={classes("event-name", main && "entering")} onSubmitCapture={enterInstead}>
          {name.prompt}
        </div>
      )}
      <div class="row centre event-actions">
        {main && (
          <Button class="primary large" aria-busy={busy || undefined} onClick={go}>
            {main}
          </Button>
        )}
        {unfinished && (
          <LinkButton class="primary large" href={`/room/${unfinished}`}>
            {t("event.ownGame")}
          </LinkButton>
        )}
        {mayWithdraw && (
          <Button class="small" onClick={withdraw}>
            {t("event.withdraw")}
          </Button>
        )}
      </div>
    </section>
  );
}
