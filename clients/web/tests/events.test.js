import assert from "node:assert/strict";
import { test } from "node:test";

import { dealList } from "../src/events/deal-list.js";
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
