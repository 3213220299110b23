import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Game } from "../src/rules/game.js";
import { Playback } from "../src/viewer/playback.js";
import { record, Recording } from "../src/viewer/recording.js";

/** Games of one card to a cell and back, with a command at each of these times. */
function recordingOf(times) {
  const frames = (own) => {
    const commands = own.map((_, index) => (index % 2 ? "undo" : "8a"));
    return record(Game.dealt(617), commands, own);
  };
  return new Recording(times.map((own) => ({ frames: frames(own) })));
}

/** A playback of these times, and a function that lets time pass. */
function clocked(context, times) {
  let now = 0;
  context.mock.timers.enable({ apis: ["setTimeout"] });
  context.mock.method(performance, "now", () => now);
  const playback = new Playback(recordingOf(times));
  const wait = (milliseconds) => {
    for (const end = now + milliseconds; now < end; context.mock.timers.tick(1)) now++;
    return playback.index;
  };
  return { playback, wait };
}

test("seats' commands merge by time, and each seat keeps its own order", () => {
  const { moments } = recordingOf([[-5, 20, 10], [], [15]]);
  assert.deepEqual(
    moments.map(({ seat, seq, at }) => [seat, seq, at]),
    [
      [0, 1, 0],
      [2, 1, 15],
      [0, 2, 20],
      [0, 3, 20],
    ],
  );
});

test("a playback keeps real time through a pause and a change of speed", (context) => {
  const { playback, wait } = clocked(context, [[1000, 5000], [2000]]);
  playback.play();
  assert.deepEqual([wait(999), wait(1), wait(500)], [0, 1, 1]);
  playback.pause();
  assert.equal(wait(9000), 1);
  playback.play();
  assert.deepEqual([wait(499), wait(1)], [1, 2]);
  playback.setSpeed(4);
  assert.deepEqual([wait(749), wait(1), playback.playing], [2, 3, false]);
  playback.play();
  assert.equal(playback.index, 0);
});

test("only waits over the longest are cut", (context) => {
  const { playback, wait } = clocked(context, [[400, 3_600_000]]);
  playback.longestWait = 1500;
  playback.play();
  assert.deepEqual([wait(399), wait(1), wait(1499), wait(1)], [0, 1, 1, 2]);
});

test("commands of one instant are stepped through one by one", (context) => {
  const { playback } = clocked(context, [[7, 7, 7]]);
  const reached = [1, 2, 3, 4, -1].map((index) => (playback.seek(index), playback.index));
  assert.deepEqual(reached, [1, 2, 3, 3, 0]);
});

test("a running game can be wound back while it goes on, and played until it is live again", (context) => {
  const { playback, wait } = clocked(context, [[1000, 2000]]);
  const hear = (seq, move, steps, time) => {
    const played = { seat: 0, seq, move, steps, tally: {} };
    playback.extend(playback.recording.after(played, time), true);
    return playback.index;
  };
  playback.toPresent();
  assert.equal(hear(3, "8a", [["QH", "a"]], 3000), 3);
  playback.seek(1);
  assert.equal(hear(4, "undo", [["QH", "8"]], 4000), 1);
  assert.equal(hear(6, "8a", [["QH", "a"]], 5000), 1);
  assert.equal(playback.length, 4);
  playback.play();
  assert.deepEqual([wait(2999), playback.isAtPresent, wait(1)], [3, false, 4]);
  assert.equal(hear(5, "8b", [["QH", "b"]], 9000), 5);
  assert.deepEqual(playback.recording.seatsAt(5)[0].board.cells, [null, "QH", null, null]);
});

test("a recording's progress is the server's, for each game of the vectors", () => {
  const text = readFileSync(new URL("../../../tests/vectors/games.jsonl", import.meta.url), "utf8");
  for (const { deal, variant, steps, progress } of text.trim().split("\n").map(JSON.parse)) {
    const commands = steps.flatMap(([command, refusal]) => (refusal ? [] : command));
    const frames = record(Game.dealt(deal, variant), commands);
    assert.deepEqual(
      [deal, frames[0].tally.progress, frames.at(-1).tally.progress],
      [deal, 0, progress],
    );
  }
});
