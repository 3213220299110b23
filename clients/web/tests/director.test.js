import assert from "node:assert/strict";
import { test } from "node:test";

import { Director } from "../src/spectate/director.js";

const NOW = 10_000_000;
const ago = (seconds) => NOW - seconds * 1000;
const race = (room, idle = 0, more = {}) => ({
  room,
  day: null,
  decided: false,
  starts_at: ago(600),
  active_at: ago(idle),
  ...more,
});
const airing = (room, idle = 0, more = {}) => ({
  room,
  activeAt: ago(idle),
  decided: false,
  deserted: false,
  boardless: false,
  ...more,
});
const choose = (live, onAir) => new Director().choose(live, onAir, NOW);

test("the TV takes the best race, today's deal last, and keeps to it", () => {
  const daily = race("daily", 0, { day: "2026-01-01" });
  assert.equal(choose([], null), null);
  assert.equal(choose([daily], null), "daily");
  assert.equal(choose([daily, race("a"), race("b")], null), "a");
  assert.equal(choose([race("b"), race("a", 10)], airing("a", 10)), "a");
});

test("a race in which nobody moves gives way to one that is moving", () => {
  assert.equal(choose([race("a", 30), race("b")], airing("a", 30)), "b");
  assert.equal(choose([race("a", 30), race("b")], null), "b");
  assert.equal(choose([race("b", 25), race("a", 30)], airing("a", 30)), "a");
});

test("the only race stays on while its players think for minutes, but not for ever", () => {
  assert.equal(choose([race("a", 120)], airing("a", 120)), "a");
  assert.equal(choose([race("a", 120)], null), "a");
  assert.equal(choose([race("a", 400)], airing("a", 400)), null);
});

test("a race that is counting down is moving", () => {
  const fresh = race("b", 0, { active_at: null, starts_at: NOW + 2000 });
  assert.equal(choose([race("a", 30), fresh], airing("a", 30)), "b");
});

test("a race whose players have all gone is left until someone moves in it", () => {
  const director = new Director();
  assert.equal(director.choose([race("a", 5)], airing("a", 5, { deserted: true }), NOW), "a");
  assert.equal(director.choose([race("a", 30)], airing("a", 30, { deserted: true }), NOW), null);
  assert.equal(director.choose([race("a", 30)], null, NOW), null);
  assert.equal(director.choose([race("a", 1)], null, NOW), "a");
});

test("a decided race gives way to an open one", () => {
  const decided = { decided: true };
  assert.equal(choose([race("a", 0, decided), race("b")], airing("a", 0, decided)), "b");
  assert.equal(choose([race("a", 0, decided)], airing("a", 0, decided)), "a");
});

test("the TV tries each other race once when it is shown no boards", () => {
  const director = new Director();
  const live = [race("a"), race("b")];
  const blind = (room) => airing(room, 0, { boardless: true });
  assert.equal(director.choose(live, blind("a"), NOW), "b");
  assert.equal(director.choose(live, blind("b"), NOW), "b");
  assert.equal(director.choose([...live, race("c")], blind("b"), NOW), "c");
});
