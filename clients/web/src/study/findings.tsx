/** What a review says: its chart, its mistakes, and its word on the position on show. */

import { explain, t } from "../i18n/language.js";
import { failedWith } from "../net/errors.js";
import type { Mark, Review } from "../protocol/index.js";
import { startGame } from "../room/start.js";
import { Button } from "../ui/buttons.js";
import { LineChart, type Series } from "../ui/chart.js";
import { MoveLabel } from "../viewer/narration.js";
import type { Reviewer } from "./reviewer.js";

interface Props {
  reviewer: Reviewer;
  review: Review;
}

const price = ({ kind, cost }: Mark) =>
  kind === "losing" ? t("review.losing") : t("review.cost", { count: cost ?? 0 });

/** The mistake that is about to be made. */
export const markAhead = (reviewer: Reviewer, review?: Review) =>
  review?.marks.find(({ seq }) => seq === reviewer.seq + 1);

/** A mark stands on the position before its move, where the choice was made. */
function NeededChart({ reviewer, review: { positions, marks } }: Props) {
  const last = positions.length - 1;
  const most = Math.max(...positions.map(({ needed }) => needed ?? 0));
  const top = Math.ceil((most + 1) / 10) * 10;
  const isLost = (seq: number) => positions[seq]?.verdict === "lost";
  const needed: Series = {
    points: positions.map(({ seq, needed }) => [seq, needed]),
    filled: true,
  };
  // Each band begins with the move that led into a lost position.
  const lost: Series = {
    points: positions.map(({ seq }) => [seq, isLost(seq) || isLost(seq + 1) ? top : null]),
    colour: 3,
    filled: true,
    label: t("review.lostKey"),
  };
  return (
    <LineChart
      label={t("review.chartLabel", { start: positions[0].needed ?? "?", most, last })}
      series={positions.some(({ seq }) => isLost(seq)) ? [needed, lost] : [needed]}
      marks={marks.map(({ seq, kind }) => ({
        x: seq - 1,
        y: positions[seq - 1].needed ?? 0,
        kind: kind === "losing" ? "danger" : "warning",
      }))}
      xRange={[0, Math.max(1, last)]}
      yRange={[0, top]}
      cursor={reviewer.seq}
      onPick={(x) => reviewer.goTo(Math.min(last, Math.round(x)))}
    />
  );
}

function Mistakes({ reviewer, review }: Props) {
  if (!review.marks.length) {
    const { verdict } = review.positions[0];
    const why = verdict === "winnable" ? "review.noMarks" : `replay.par.${verdict}`;
    return <p class="muted small">{t(why)}</p>;
  }
  return (
    <ul class="mistakes" aria-label={t("review.marks")}>
      {review.marks.map((mark) => (
        <li key={mark.seq}>
          <button
            type="button"
            data-mark={mark.kind}
            aria-current={mark === markAhead(reviewer, review)}
            onClick={() => reviewer.goTo(mark.seq - 1)}
          >
            <b>{t("review.move", { seq: mark.seq })}</b>
            <span class="grow">
              <MoveLabel move={reviewer.game.moveAt(mark.seq)} />
            </span>
            <span class={`badge ${mark.kind}`}>{price(mark)}</span>
          </button>
        </li>
      ))}
    </ul>
  );
}

interface FindingsProps {
  reviewer: Reviewer;
  /** What is drawn, which may be older than `latest`. */
  review?: Review;
  latest?: Review;
  error?: unknown;
}

/** The search's progress, its first rough result, and then what it found. */
export function Findings({ reviewer, review, latest, error }: FindingsProps) {
  if (error) {
    return (
      <p class="problem" role="alert">
        {failedWith(error, "too_large") ? t("review.tooLong") : explain(error)}
      </p>
    );
  }
  const isDone = review?.state === "done";
  const searched = review && latest;
  return (
    <>
      {review?.positions.some(({ line }) => line) && (
        <NeededChart reviewer={reviewer} review={review} />
      )}
      {review && (isDone || review.marks.length > 0) && (
        <Mistakes reviewer={reviewer} review={review} />
      )}
      {!isDone && (
        <div class="working">
          <progress
            aria-label={t("review.title")}
            {...(searched && { max: searched.total, value: searched.done })}
          />
          <p class="muted small">
            {searched
              ? `${t("review.rough")} ${t("review.working", { done: searched.done, count: searched.total })}`
              : t("review.starting")}
          </p>
        </div>
      )}
    </>
  );
}

function Verdict({ reviewer, review }: { reviewer: Reviewer; review?: Review }) {
  const { playback, seq } = reviewer;
  const [mark, position] = [markAhead(reviewer, review), review?.positions[seq]];
  const firstOf = (line: string[]) => reviewer.lineOf(line.slice(0, 1)).moveAt(1);
  if (reviewer.branch !== null) {
    const next = playback.recording.moveAt(playback.index + 1);
    return (
      <>
        <b>{t("review.onLine", { seq: seq + 1 })}</b>
        <span>
          {next ? t("review.next") : t("review.won")} <MoveLabel move={next} />
        </span>
      </>
    );
  }
  if (reviewer.resumableSeq < 0) return <b>{t("review.won")}</b>;
  if (mark) {
    return (
      <>
        <b>
          <MoveLabel move={reviewer.game.moveAt(mark.seq)} />: {price(mark)}
        </b>
        <span>
          {t("review.better")} <MoveLabel move={firstOf(mark.better)} />
        </span>
      </>
    );
  }
  if (!position) return <span>{t("review.meanwhile")}</span>;
  if (!position.line) return <b>{t(`review.${position.verdict}`)}</b>;
  return (
    <>
      <b>{t("review.needed", { count: position.line.length })}</b>
      <span>
        {t("review.best")} <MoveLabel move={firstOf(position.line)} />
      </span>
    </>
  );
}

interface AssessmentProps {
  reviewer: Reviewer;
  review?: Review;
  game: { room: string; seat: number };
}

/** The word on the position, and the ways on from it. */
export function Assessment({ reviewer, review, game }: AssessmentProps) {
  const { branch, playback, resumableSeq: seq } = reviewer;
  const mark = markAhead(reviewer, review);
  const line = mark?.better ?? review?.positions[reviewer.seq]?.line ?? [];
  const action = branch !== null ? "back" : mark ? "betterLine" : "bestLine";
  return (
    <section class="panel assessment" data-kind={branch === null ? mark?.kind : "line"}>
      <p class="verdict" aria-live={playback.playing ? "off" : "polite"}>
        <Verdict reviewer={reviewer} review={review} />
      </p>
      <div class="row">
        <Button
          class="small primary"
          disabled={branch === null && !line.length}
          onClick={() => (branch === null ? reviewer.enter(line) : reviewer.goTo(branch))}
        >
          {t(`review.${action}`)}
        </Button>
        <Button
          class="small"
          icon="cards"
          title={t("review.unranked")}
          // The server starts only from positions of the game itself.
          disabled={seq < 0 || (branch !== null && playback.index > 0)}
          onClick={() => startGame({ mode: "solo", position: { ...game, seq } })}
        >
          {t("review.playOn")}
        </Button>
      </div>
    </section>
  );
}
