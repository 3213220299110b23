/** The best games that have been played here on a numbered deal, each leading to its replay. */

import { formatClock, t } from "../i18n/language.js";
import type { DealRecords as Records } from "../protocol/index.js";
import { useTracked } from "../state/answers.js";
import { nameInText } from "../ui/player.js";

/** It shows nothing while there is no record, or history cannot be read. */
export function DealRecords({ deal, variant }: { deal: number; variant: VariantName }) {
  const { value } = useTracked("GET /deals/{deal}/records", { deal, variant });
  const line = (
    label: string,
    score: Records["score"],
    time: Records["time"],
    isNamed: boolean,
  ) => {
    const link = ({ room, seat, player }: NonNullable<Records["score"]>, figure: string) => (
      <a href={`/replay/${room}?seat=${seat}`}>
        {isNamed ? t("records.by", { figure, name: nameInText(player) }) : figure}
      </a>
    );
    return (
      score && (
        <p>
          {label} {link(score, t("points", { count: score.tally.score }))}
          {typeof time?.time === "number" && <> · {link(time, formatClock(time.time * 1000))}</>}
        </p>
      )
    );
  };
  if (!value?.score) return null;
  return (
    <div class="deal-records small muted">
      {line(t("records.best"), value.score, value.time, true)}
      {line(t("records.own"), value.own_score, value.own_time, false)}
    </div>
  );
}
