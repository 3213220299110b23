/** What a move is good for, as far as the board shows it. No DOM here. */

import { applySteps, HOME, isCell, isColumn, isNextHome, pileAt, placeOf } from "../rules/board.js";
import { automoves, legalSteps } from "../rules/moves.js";

/**
 * The plainest thing that a step achieves, and the card that it concerns.
 * @param {import("../rules/variants.js").Variant} variant @param {Board} board @param {Step} step
 * @returns {{purpose: string, card?: string}}
 */
export function purposeOf(variant, board, step) {
  const [moved, target] = step;
  const source = placeOf(board, moved);
  const next = applySteps(board, [step]);
  const left = pileAt(next, source);
  const uncovered = left.at(-1);
  const needed = left.findLast((card) => isNextHome(next, card));
  const [automove] = automoves(variant, next);

  if (needed && needed === uncovered) return { purpose: "frees", card: needed };
  if (automove) return { purpose: "sendsHome", card: automove[0] };
  if (isCell(source)) return { purpose: "cell" };
  if (!uncovered) return { purpose: "column" };
  if (target === HOME) return { purpose: "home" };
  if (needed) return { purpose: "digs", card: needed };
  const builds = legalSteps(variant, next).filter(
    ([card, place]) => card !== moved && isColumn(place) && pileAt(next, place).length,
  );
  if (builds.some(([card]) => card === uncovered)) return { purpose: "movesOn", card: uncovered };
  const [guest] = builds.find(([, place]) => place === source) ?? [];
  if (guest) return { purpose: "room", card: guest };
  if (pileAt(board, target).length) return { purpose: "run" };
  return { purpose: "uncovers", card: uncovered };
}
