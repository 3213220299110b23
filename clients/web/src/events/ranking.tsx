/** A list on the projector, whose rows slide to their new places. */

import { classes } from "../ui/classes.js";
import { PlayerName } from "../ui/player.js";

export interface RankingLine {
  place: number;
  player: Player;
  kind: SeatKind;
  /** How much of the row's bar is filled, from 0 to 100. */
  share: number;
  figure: string;
  /** Shown small, before the figure. */
  note?: string;
  won?: boolean;
}

export function Ranking({ heading, lines }: { heading: string; lines: RankingLine[] }) {
  // A row that moved in the document would jump, so the rows keep one order and CSS places them.
  const rows = [...lines].sort((one, other) => one.player.id.localeCompare(other.player.id));
  return (
    <section>
      <h2>{heading}</h2>
      <div class="ranking" role="list" style={{ "--rows": lines.length }}>
        {rows.map((line) => (
          <div
            key={line.player.id}
            role="listitem"
            class={classes(line.won && "won")}
            style={{ "--index": lines.indexOf(line) }}
          >
            <span class="bar series-0" style={{ "--share": line.share / 100 }} />
            <div>
              <b>{line.place}</b>
              <PlayerName player={line.player} kind={line.kind} />
              <span>
                {line.note && <small>{line.note}</small>}
                {line.figure}
              </span>
            </div>
          </div>
        ))}
      </div>
    </section>
  );
}
