/** How far a game has come, as the server's engine reckons it. No DOM here. */

import { rankOf } from "../rules/cards.js";

/** How many cards lie somewhere on top of a lower one. @param {Board} board */
function covering({ columns }) {
  let count = 0;
  for (const column of columns) {
    let lowest = Infinity;
    for (const rank of column.map(rankOf)) {
      if (rank > lowest) count++;
      else lowest = rank;
    }
  }
  return count;
}

/**
 * From 0 to 100, and 100 only for a win.
 * @param {{board: Board, tally: Tally}} game @param {Board} dealt the board before the first move
 */
export function progressSince({ board, tally }, dealt) {
  if (tally.status === "won") return 100;
  const [now, first] = [covering(board) ** 2, (covering(dealt) || 1) ** 2];
  return Math.max(0, Math.floor((99 * (first - now)) / first));
}
