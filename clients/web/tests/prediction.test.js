import assert from "node:assert/strict";
import { test } from "node:test";

import { lineAfter } from "../src/rules/checksum.js";
import { Game } from "../src/rules/game.js";
import { Prediction } from "../src/table/prediction.js";

/** What the server holds after these commands of deal 1. */
function stored(...commands) {
  const game = Game.dealt(1);
  for (const command of commands) game.play(command);
  return {
    seq: commands.length,
    line: commands.reduce(lineAfter, 0),
    board: game.board,
    tally: game.tally,
  };
}

function ahead(...commands) {
  const prediction = new Prediction(1, "freecell", stored());
  for (const command of commands) prediction.play(command);
  return prediction;
}

const pendingOf = (prediction) => prediction.pending.map(({ seq, move }) => `${seq}:${move}`);

test("an answer leaves the later commands pending and the board as it was", () => {
  const prediction = ahead("1a", "2b", "3c");
  prediction.settle(stored("1a"), "1a");
  assert.deepEqual(pendingOf(prediction), ["2:2b", "3:3c"]);
  assert.deepEqual(prediction.game.board, stored("1a", "2b", "3c").board);
});

test("a whole room answers every command that it includes", () => {
  const prediction = ahead("1a", "2b", "3c");
  prediction.settle(stored("1a", "2b"));
  assert.deepEqual(pendingOf(prediction), ["3:3c"]);
  assert.ok(prediction.knowsPast);
});

test("another tab's move replaces the pending ones, and can be undone", () => {
  const prediction = ahead("1a", "2b");
  prediction.settle(stored("8d"), "8d");
  assert.deepEqual(pendingOf(prediction), []);
  assert.deepEqual(prediction.game.board, stored("8d").board);
  prediction.play("undo");
  assert.deepEqual(prediction.game.board, stored().board);
});

test("a resign by the clock ends the game under a pending move", () => {
  const prediction = ahead("1a");
  prediction.settle(stored("resign"));
  assert.equal(prediction.game.tally.status, "resigned");
  assert.deepEqual(prediction.game.board, stored().board);
});

test("a refusal takes back its command and those after it", () => {
  const prediction = ahead("1a", "2b", "3c");
  prediction.rollBack(2);
  assert.deepEqual(prediction.game.board, stored("1a").board);
  assert.equal(prediction.seq, 1);
});

test("moves from before the page can be undone once they are learnt, under pending ones too", () => {
  const prediction = new Prediction(1, "freecell", stored("1a", "2b"));
  assert.equal(prediction.knowsPast, false);
  prediction.play("3c");
  prediction.settle(stored("1a", "2b", "3c"), "3c");
  prediction.play("4d");
  prediction.learnPast(["1a", "2b"]);
  for (let count = 0; count < 4; count++) prediction.play("undo");
  assert.deepEqual(prediction.game.board, stored().board);
});

test("a past that is too short is not taken for the whole", () => {
  const prediction = new Prediction(1, "freecell", stored("1a", "2b"));
  prediction.learnPast(["1a"]);
  assert.equal(prediction.knowsPast, false);
});

test("unsent commands resume on a new page only where they still follow on", () => {
  const unsent = ahead("1a", "2b", "3c").unsent();
  const same = new Prediction(1, "freecell", stored("1a"));
  same.resume(unsent);
  assert.deepEqual(pendingOf(same), ["2:2b", "3:3c"]);
  const other = new Prediction(1, "freecell", stored("8d"));
  other.resume(unsent);
  assert.deepEqual(pendingOf(other), []);
});

test("a line is zlib's CRC-32 of the commands, each followed by a space", () => {
  assert.equal(["83", "36v2", "undo"].reduce(lineAfter, 0), 1203462409);
});

test("the same position by other moves is another line", () => {
  const prediction = ahead("1a", "2b", "3c");
  const unsent = prediction.unsent();
  prediction.settle(stored("2b", "1a"));
  assert.deepEqual(pendingOf(prediction), []);
  prediction.resume(unsent);
  assert.deepEqual(pendingOf(prediction), []);
  assert.equal(prediction.includes(unsent), false);
});

test("a game includes its own commands, stored or pending", () => {
  const prediction = ahead("1a", "2b", "3c");
  const [all, some] = [prediction.unsent(), ahead("1a").unsent()];
  prediction.settle(stored("1a", "2b"));
  assert.ok(prediction.includes(all) && prediction.includes(some));
  assert.equal(prediction.includes(ahead("1a", "2b", "3c", "4d").unsent()), false);
});

test("redo walks forward again, until a different move is made", () => {
  const prediction = ahead("1a", "2b", "3c", "undo", "undo");
  assert.equal(prediction.redo, "2b");
  prediction.play("2b");
  assert.equal(prediction.redo, "3c");
  prediction.play("4c");
  assert.equal(prediction.redo, null);
});

test("practice cannot be undone past its start", () => {
  const prediction = new Prediction(1, "freecell", stored("1a", "2b", "3c"), 2);
  prediction.learnPast(["1a", "2b", "3c"]);
  prediction.play("undo");
  assert.throws(() => prediction.play("undo"), { code: "nothing_to_undo" });
});

test("pending commands are bounded", () => {
  const prediction = ahead(...Array(500).fill(["1a", "undo"]).flat());
  assert.throws(() => prediction.play("1a"), { reason: "unsent" });
});
