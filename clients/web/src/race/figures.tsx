/** What a race has meant for one racer: their time, their rating, and their record against the rival. */

import { formatClock, t } from "../i18n/language.js";
import type { HeadToHead, RatingChange } from "../protocol/index.js";
import { classes } from "../ui/classes.js";
import { Figure } from "../ui/figures.js";
import { recordInWords } from "./challenge.js";

type Change = Pick<RatingChange, "before" | "after">;

export const changeInWords = ({ before, after }: Change) =>
  after < before ? `−${before - after}` : `+${after - before}`;

export function Rating(change: Change) {
  return (
    <span class="rating-change" title={t("me.rating")}>
      {change.after}{" "}
      <span class={classes("badge", change.after >= change.before && "good")}>
        {changeInWords(change)}
      </span>
    </span>
  );
}

interface Props {
  tally: Tally;
  /** In seconds. */
  time: number | null;
  rating?: Change | null;
  record?: HeadToHead | null;
}

export function RaceFigures({ tally, time, rating, record }: Props) {
  return (
    <dl class="figures race-figures">
      {tally.status !== "won" && <Figure label={t("result.home")}>{tally.home}/52</Figure>}
      {time !== null && <Figure label={t("daily.time")}>{formatClock(time * 1000)}</Figure>}
      {rating && (
        <Figure label={t("ladder.rating")}>
          <Rating {...rating} />
        </Figure>
      )}
      {record && record.races > 0 && (
        <Figure label={t("result.record")}>{recordInWords(record)}</Figure>
      )}
    </dl>
  );
}
