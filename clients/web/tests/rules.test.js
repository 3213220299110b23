import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { applySteps, dealtBoard } from "../src/rules/board.js";
import { dealNumber } from "../src/rules/cards.js";
import { Game, gameText } from "../src/rules/game.js";
import { Refusal } from "../src/rules/moves.js";

function cases(name) {
  const text = readFileSync(
    new URL(`../../../tests/vectors/${name}.jsonl`, import.meta.url),
    "utf8",
  );
  return text.trim().split("\n").map(JSON.parse);
}

function refusalOf(game, command) {
  const before = game.board;
  try {
    const steps = game.play(command);
    assert.deepEqual(applySteps(before, steps), game.board);
    return null;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    assert.equal(game.board, before);
    return error.code;
  }
}

test("each deal is laid out and settled as in the vectors", () => {
  for (const { deal, variant, dealt, settled } of cases("deals")) {
    assert.deepEqual(dealtBoard(deal, variant), dealt);
    assert.deepEqual(Game.dealt(deal, variant).board, settled);
  }
});

for (const name of ["games", "pitfalls"]) {
  test(`each of the ${name} gives its refusals, scores and last board`, () => {
    for (const vector of cases(name)) {
      const game = Game.dealt(vector.deal, vector.variant);
      for (const [command, code, score] of vector.steps) {
        const outcome = [vector.deal, command, refusalOf(game, command), game.tally.score];
        assert.deepEqual(outcome, [vector.deal, command, code, score]);
      }
      const end = { ...game.board, ...game.tally };
      for (const field of ["columns", "cells", "homes", "status", "home", "moves", "undos"]) {
        assert.deepEqual(end[field], vector[field], `${field} of deal ${vector.deal}`);
      }
    }
  });
}

test("a game is written with its heading and ten commands to a line", () => {
  const text = gameText(617, "freecell", Array(11).fill("1a"));
  assert.equal(text, "#617 cellrace freecell\n1a 1a 1a 1a 1a 1a 1a 1a 1a 1a\n1a\n");
});

test("a deal's number is read as in the vectors", () => {
  for (const { deal, texts } of cases("deal-numbers")) {
    for (const text of texts) assert.equal(dealNumber(text), deal, text);
  }
});
