import assert from "node:assert/strict";
import { test } from "node:test";

import { dealList } from "../src/events/deal-list.js";
import { compareGames, podiumSteps, tieBreakOf } from "../src/events/order.js";
import { progressAt, standingIn } from "../src/field/pace.js";

test("a list of deals is read however it is parted", () => {
  for (const text of ["617 1941", "617, 1941,", "617,1941", "#617; №1941", "No. 617\nno 1941"]) {
    assert.deepEqual(dealList(text), [617, 1941], text);
  }
});

test("a list that could mean two things, or holds no deal, is refused", () => {
  for (const text of ["11,982", "1 000 000", "1,000,000", "617 x", "0", "1000001", " ", "1.5"]) {
    assert.equal(dealList(text), null, text);
  }
});

const line = (rank, points, wins = 0, win_time = 0) => ({ rank, points, wins, win_time });

test("a podium has everyone who shares one of the first three places, and nobody without points", () => {
  const sizes = (...lines) => podiumSteps(lines).map((step) => step.length);
  assert.deepEqual(sizes(...Array(5).fill(line(1, 4)), line(6, 1)), [5]);
  assert.deepEqual(
    sizes(line(1, 5), line(2, 4), line(3, 2.5), line(3, 2.5), line(5, 1)),
    [1, 1, 2],
  );
  assert.deepEqual(sizes(line(1, 1), line(2, 0)), [1]);
});

test("equal points with different ranks show as much as it takes to part them", () => {
  const shown = (...lines) => lines.map((each) => tieBreakOf(each, lines));
  assert.deepEqual(shown(line(1, 4), line(2, 3), line(2, 3)), [null, null, null]);
  assert.deepEqual(shown(line(1, 3, 2, 90), line(2, 3, 1, 40)), ["wins", "wins"]);
  assert.deepEqual(shown(line(1, 3, 1, 40), line(2, 3, 1, 50), line(3, 3)), [
    "time",
    "time",
    "wins",
  ]);
  assert.deepEqual(shown(line(1, 3, 1, 40.1), line(2, 3, 1, 40.2)), ["exactTime", "exactTime"]);
});

test("a challenge's games are compared as a round orders them", () => {
  const won = (time, score) => ({ tally: { status: "won", home: 52, score }, time });
  const lost = (home, score) => ({ tally: { status: "resigned", home, score }, time: 1 });
  const [a, b, c] = [won(5, 1100), won(5, 1110), won(5.001, 1150)];
  const [d, e, f] = [lost(10, 90), lost(10, 100), lost(9, 900)];
  const sorted = (by) => [f, d, e, a, b, c].sort((one, other) => compareGames(one, other, by));
  assert.deepEqual(sorted("time"), [b, a, c, e, d, f]);
  assert.deepEqual(sorted("score"), [c, b, a, e, d, f]);
});

test("a ghost stays at its last progress until its next point", () => {
  const trace = [
    [2, 10],
    [5, 100],
  ];
  assert.deepEqual(
    [0, 2, 4.9, 5, 99].map((at) => progressAt(trace, at)),
    [0, 10, 10, 100, 100],
  );
});

test("a whole field gives a place, which equals share, and a sample gives a share", () => {
  const sample = [10, 20, 30, 40].map((progress) => [[1, progress]]);
  assert.deepEqual(standingIn({ sample, total: 4 }, 30, 1), { place: 2, total: 5 });
  assert.deepEqual(standingIn({ sample, total: 4 }, 0, 0), { place: 1, total: 5 });
  assert.deepEqual(standingIn({ sample, total: 900 }, 30, 1), { percent: 50, total: 900 });
});
