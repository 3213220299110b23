import assert from "node:assert/strict";
import { test } from "node:test";

import { detours, lastLead, leaderOf, longestThinks, remarksOf } from "../src/viewer/evaluation.js";
import { Recording } from "../src/viewer/recording.js";

/** A number is the moves to go, and null a position that was skipped. */
const finding = (word) =>
  typeof word === "number"
    ? { verdict: "winnable", to_go: word }
    : word && { verdict: word, to_go: null };

/** Each step is its time, its command and its finding. */
function track(first, ...steps) {
  const all = [[0, null, first], ...steps];
  return {
    frames: all.map(([at, command, word]) => ({
      at,
      command,
      tally: { status: word === 0 ? "won" : "playing" },
    })),
    findings: all.map(([, , word]) => finding(word)),
  };
}

test("the leader is alone in being nearest to a win, and is never lost or a guess", () => {
  const leader = (...words) =>
    leaderOf(words.map((word) => ({ tally: { status: "playing" }, finding: finding(word) })));
  assert.equal(leader(30, 24, 25), 1);
  assert.equal(leader("lost", 24), 1);
  for (const words of [
    [24, 24],
    ["lost", "lost"],
    [24, "unknown"],
    [24, null],
  ]) {
    assert.equal(leader(...words), null);
  }
});

test("a move is remarked on only where the positions on both sides of it are known", () => {
  const steps = [
    [1, "1a", 42],
    [2, "2b", 46],
    [3, "3c", "lost"],
    [4, "4d", "lost"],
  ];
  steps.push([5, "undo", "lost"], [6, "undo", 46], [7, "5c", null], [8, "6d", "lost"]);
  const remarks = remarksOf(new Recording([track(40, ...steps)]));
  assert.deepEqual(
    remarks.map(({ seq, kind, cost }) => [seq, kind, cost]),
    [
      [2, "costly", 5],
      [3, "losing", 0],
      [6, "saving", 0],
    ],
  );
});

test("the last change of the lead is found, and nothing after the win counts", () => {
  const ann = track(3, [10, "1a", 2], [30, "2b", "lost"], [90, "undo", 2], [95, "2h", 0]);
  const bob = track(3, [20, "1a", 2], [40, "2h", 1], [50, "3h", 0]);
  assert.deepEqual(lastLead(new Recording([ann, bob])), { seat: 1, at: 30, wasTaken: true });
  assert.equal(lastLead(new Recording([bob, track(3)])).wasTaken, false);
});

test("time in a detour inside another is counted once", () => {
  const commands = ["1a", "2b", "undo", "3b", "undo", "undo", "4a", "5b", "undo", "resign"];
  const times = [5, 6, 8, 9, 10, 12, 30, 31, 34, 99];
  const game = track(9, ...commands.map((command, index) => [times[index], command, 9]));
  assert.deepEqual(detours(game), [
    { seq: 1, time: 7 },
    { seq: 8, time: 3 },
  ]);
  assert.deepEqual(
    longestThinks(game, 2).map(({ seq }) => seq),
    [7, 1],
  );
});
