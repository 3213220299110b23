/** One duel: whose turn it is, or how it ended. It is also the result of a duel's game. */

import { useLayoutEffect } from "preact/hooks";

import { useTitle } from "../app/frame.js";
import type { PageProps } from "../app/navigation.js";
import { Pending } from "../app/pending.js";
import { DeclineButton, markRead, PlayButton } from "../duels/actions.js";
import { hasEnded, headlineOf, outlookOf, ownSide, rivalSide, winnerOf } from "../duels/words.js";
import { t } from "../i18n/language.js";
import { ReportButton } from "../moderation/report.js";
import { failedWith } from "../net/errors.js";
import type { Duel, Duellist } from "../protocol/index.js";
import { BlockButton, ChallengeButton, isRival, recordInWords } from "../race/challenge.js";
import { RaceFigures } from "../race/figures.js";
import { resultInWords } from "../room/standings.js";
import { useTracked } from "../state/answers.js";
import { tabHidden } from "../state/visibility.js";
import { Celebration } from "../table/sheet.js";
import { LinkButton } from "../ui/buttons.js";
import { More } from "../ui/more.js";
import { Notice } from "../ui/notice.js";
import { PlayerName } from "../ui/player.js";

const hasFinished = (side?: Duellist) => Boolean(side?.tally && side.tally.status !== "playing");

function Side({ side, duel }: { side: Duellist; duel: Duel }) {
  const { player, place, tally, time, started } = side;
  const result =
    tally && hasFinished(side)
      ? `${resultInWords({ tally, time, counted: null })} · ${t("duel.score", { score: tally.score })}`
      : duel.you !== null && t(started ? "duel.begun" : "duel.notPlayed");
  return (
    <li>
      {place && (
        <span class="rank" data-rank={place} role="img" aria-label={t("seat.place", { place })}>
          {place}
        </span>
      )}
      <span class="stack tight grow">
        <b>
          <PlayerName player={player} link />
        </b>
        <span class="muted small">{result}</span>
      </span>
    </li>
  );
}

function Actions({ duel }: { duel: Duel }) {
  const [own, rival] = [ownSide(duel), rivalSide(duel)];
  const isTurn = duel.state === "your_turn";
  const other = rival && isRival(rival.player) ? rival.player : null;
  const hasRematch = hasEnded(duel) && other;
  const shown = (own ?? duel.players[0]).room;
  const replay = duel.state === "decided" && shown && (
    <LinkButton class={own && "small"} icon="play" href={`/replay/${shown}`}>
      {t("result.replay")}
    </LinkButton>
  );
  return (
    <div class="result-actions">
      {isTurn && <PlayButton duel={duel} />}
      {hasRematch && <ChallengeButton class="primary" player={other} label={t("race.rematch")} />}
      {!isTurn && (
        <LinkButton class={hasRematch ? "" : "primary"} href="/race?quick">
          {t(own ? "match.another" : "match.find")}
        </LinkButton>
      )}
      {own && duel.can_decline && <DeclineButton duel={duel} />}
      {hasFinished(own) && (
        <LinkButton icon="chart" href={`/review/${own?.room}/0`}>
          {t("result.review")}
        </LinkButton>
      )}
      {other ? (
        <More>
          {replay}
          <BlockButton class="small" player={other} />
          <ReportButton player={other} room={rival?.room ?? undefined} />
        </More>
      ) : (
        replay
      )}
    </div>
  );
}

export default function DuelPage({ params }: PageProps) {
  const tracked = useTracked("GET /duels/{duel}", { duel: params.duel });
  const duel = tracked.value;
  const isMissing = failedWith(tracked.error, "not_found");
  useTitle(t("duel.title"));
  const isRead = duel && duel.you !== null && hasEnded(duel) && !tabHidden.value;
  // If this fails, the result only stays on the home page.
  useLayoutEffect(() => void (isRead && markRead(duel).catch(() => null)), [isRead]);
  if (isMissing) return <Notice title={t("duel.missing")} />;
  if (!duel) return <Pending of={[tracked]} />;
  const own = ownSide(duel);
  const { against, rated, state, deal } = duel;
  const sides = [...duel.players].sort((one, other) => Number(one.place) - Number(other.place));
  return (
    <div class="page narrow duel" data-state={state}>
      <section class="result panel stack">
        <div class="row">
          <span class="badge">{t("duel.title")}</span>
          {(state === "decided" || !hasEnded(duel)) && (
            <span class="badge">{t(rated ? "race.rated" : "race.unrated")}</span>
          )}
          {deal !== null && <span class="badge">{t("dealNumber", { deal })}</span>}
        </div>
        <div class="stack tight" role="status">
          <h1>{headlineOf(duel)}</h1>
          {outlookOf(duel) && <p>{outlookOf(duel)}</p>}
        </div>
        {own?.tally && hasFinished(own) ? (
          <RaceFigures tally={own.tally} time={own.time} rating={own.rating} record={against} />
        ) : against?.races ? (
          <p>{t("duel.record", { record: recordInWords(against) })}</p>
        ) : null}
        <ul class="list">
          {sides.map((side) => (
            <Side key={side.player.id} side={side} duel={duel} />
          ))}
        </ul>
        {state === "your_turn" && !own?.started && <p class="muted small">{t("duel.terms")}</p>}
        <Actions duel={duel} />
      </section>
      {own && own === winnerOf(duel) && <Celebration />}
    </div>
  );
}
