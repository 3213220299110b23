/** Positions from which no move leads anywhere. */

import { applySteps, HOME, placeOf } from "./board.js";
import { automoves, legalSteps } from "./moves.js";

const MOST_POSITIONS = 100;

/** Which cell holds a card makes no difference. @param {Board} board */
const keyOf = (board) => JSON.stringify(board.columns);

/**
 * `no_moves`, or `pointless` where cards can only hop to and fro. It looks past no move that cannot
 * be moved back, so it tells nothing that the player could not see.
 * @param {import("./variants.js").Variant} variant @param {Board} start
 * @returns {"no_moves" | "pointless" | null}
 */
export function deadEnd(variant, start) {
  const reached = new Map([[keyOf(start), start]]);
  for (const board of reached.values()) {
    for (const [card, target] of legalSteps(variant, board)) {
      const next = applySteps(board, [[card, target]]);
      if (target === HOME || automoves(variant, next).length) return null;
      const source = placeOf(board, card);
      const back = legalSteps(variant, next).some((step) => step[0] === card && step[1] === source);
      if (!back || reached.size > MOST_POSITIONS) return null;
      if (!reached.has(keyOf(next))) reached.set(keyOf(next), next);
    }
  }
  return reached.size > 1 ? "pointless" : "no_moves";
}
