import assert from "node:assert/strict";
import { test } from "node:test";

import { layOut, spotsOf } from "../src/board/layout.js";
import { dealNumber, DECK } from "../src/rules/cards.js";
import { Game } from "../src/rules/game.js";
import { dropTarget, moveTo, obviousMove } from "../src/table/intent.js";

/** Columns are parted by `|`, and an empty cell is `-`. Only the cards that matter are there. */
function position(columns, cells = "- - - -", homes = {}) {
  const board = {
    columns: columns.split("|").map((column) => column.split(" ").filter(Boolean)),
    cells: cells.split(" ").map((card) => (card === "-" ? null : card)),
    homes: { C: 0, D: 0, H: 0, S: 0, ...homes },
  };
  return new Game("freecell", board, {});
}

const FULL = "KC KD KH KS";
const first = { source: "1", count: 1 };

test("a tap sends a card home where that is safe, and otherwise onto a card", () => {
  const columns = "9C 5H | 6S";
  assert.equal(obviousMove(position(columns, FULL, { H: 4, D: 2, C: 3, S: 3 }), first), "1h");
  assert.equal(obviousMove(position(columns, FULL, { H: 4 }), first), "12");
});

test("a tap does not hop between two bases when the card can go home", () => {
  assert.equal(obviousMove(position("6C 5H | 6S", FULL, { H: 4 }), first), "1h");
});

test("a tap parks a card in a cell, and a king or a run in an empty column", () => {
  assert.equal(obviousMove(position("9C 5H | "), first), "1a");
  assert.equal(obviousMove(position("9C 5H | ", FULL), first), "12");
  assert.equal(obviousMove(position("9C KH | "), first), "12");
  assert.equal(obviousMove(position("9C 5H 4S | "), { source: "1", count: 2 }), "12v2");
});

test("a tap that moves nothing says why", () => {
  const game = position("9C 5H 4S | 6C", FULL);
  assert.throws(() => obviousMove(game, first), { reason: "nowhere" });
  assert.throws(() => obviousMove(game, { source: "1", count: 3 }), { reason: "covered" });
  assert.throws(() => obviousMove(game, { source: "1", count: 2 }), {
    details: { count: 2, limit: 1 },
  });
});

test("an empty column takes the longest allowed run, unless a count is given", () => {
  const game = position("9C 7H 6S 5H 4S | ", "KC KD - -");
  assert.equal(moveTo(game, { source: "1" }, "2"), "12v3");
  assert.equal(moveTo(game, first, "2"), "12");
  assert.equal(moveTo(position("6S 5H 4S | "), { source: "1" }, "2"), "12v2");
});

test("a drop goes to a legal place that it touches, even if it covers another more", () => {
  const layout = layOut(Game.dealt(1).board, 800, 600, { labels: true });
  const { x, y } = layout.places[3];
  const corner = { x: x + layout.cardWidth * 0.4, y: y + 100 };
  assert.equal(dropTarget(layout, corner, "1", ["4"]), "4");
  assert.equal(dropTarget(layout, corner, "1", ["8"]), "3");
  assert.equal(dropTarget(layout, corner, "3", ["4"]), null);
  assert.equal(dropTarget(layout, { x: -500, y }, "1", ["4"]), null);
});

test("a column of 19 cards fits on a phone, upright or on its side, beside nine others", () => {
  const columns = [DECK.slice(0, 19), ...Array(9).fill([])];
  const board = { ...Game.dealt(1).board, columns };
  for (const [width, height] of [
    [352, 460],
    [550, 354],
  ]) {
    const layout = layOut(board, width, height, { labels: true, flanks: true });
    assert.ok(spotsOf(board, layout).get(DECK[18]).y + layout.cardHeight <= height);
    for (const box of Object.values(layout.places))
      assert.ok(box.x >= 0 && box.x + box.width <= width);
  }
});

test("a deal's number is read as people write it", () => {
  for (const text of ["11982", " #11982", "№ 11 982", "11,982"])
    assert.equal(dealNumber(text), 11982);
  for (const text of ["", "0", "1000001", "-1", "1.5", "1,5", "1e3"])
    assert.equal(dealNumber(text), null);
});
