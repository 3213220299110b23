import assert from "node:assert/strict";
import { test } from "node:test";

import { LESSONS, LessonSeat } from "../src/learn/lesson.js";
import { pileAt, placeOf } from "../src/rules/board.js";
import { DECK } from "../src/rules/cards.js";
import { deadEnd } from "../src/rules/dead-end.js";
import { Game, scoreParts } from "../src/rules/game.js";
import { stepFor } from "../src/rules/moves.js";
import { obviousMove } from "../src/table/intent.js";
import { purposeOf } from "../src/table/purpose.js";

function played(deal, commands) {
  const game = Game.dealt(deal);
  for (const command of commands.split(" ").filter(Boolean)) game.play(command);
  return game;
}

test("a dead end is told from a card that only hops, and both from a way on", () => {
  const endOf = (deal, commands) => {
    const { variant, board } = played(deal, commands);
    return deadEnd(variant, board);
  };
  assert.equal(endOf(1, "1a 2b 3c 4d"), "no_moves");
  assert.equal(endOf(14, "8a 68 3d 7b 2c 82"), "pointless");
  assert.equal(endOf(14, "8a 68 3d 7b"), null);
  assert.equal(endOf(1, ""), null);
});

test("a score's parts add up, also where it stayed at 0", () => {
  const { tally } = played(1, "1a undo 1a undo 6a 6b 1c undo");
  assert.deepEqual(scoreParts(tally), { cards: 30, bonus: 0, undos: 30, waived: 20 });
  assert.equal(tally.score, 30 - 30 + 20);
});

test("a move's purpose is the plainest thing that it does", () => {
  const seat = new LessonSeat();
  const purposes = LESSONS.map(({ move }) => {
    const { variant, board } = seat.game;
    seat.play(move);
    return Object.values(purposeOf(variant, board, stepFor(variant, board, move))).join(" ");
  });
  assert.deepEqual(purposes, ["frees AH", "frees 2H", "column", "frees AS", "home", "cell"]);
  const { variant, board } = played(1, "");
  assert.deepEqual(purposeOf(variant, board, ["3D", "a"]), { purpose: "digs", card: "AC" });
});

test("the guided game has a whole deck, and a tap on each lit card makes its move", () => {
  const seat = new LessonSeat();
  assert.deepEqual(seat.game.board.columns.flat().sort(), [...DECK].sort());
  assert.throws(() => seat.play("8a"), { reason: "lesson" });
  for (const { move } of LESSONS) {
    const [card] = seat.step;
    const source = placeOf(seat.game.board, card);
    const pile = pileAt(seat.game.board, source);
    assert.equal(obviousMove(seat.game, { source, count: pile.length - pile.indexOf(card) }), move);
    seat.play(move);
  }
  assert.equal(seat.step, null);
  for (const move of ["63", "73"]) seat.play(move);
  assert.equal(seat.game.tally.status, "won");
});
