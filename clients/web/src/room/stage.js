/** Shows a room as its lobby, its countdown, the viewer's table or the stands, as it goes. */

import { setTitle } from "../old/router.js";
import { dailyField } from "../field/field.js";
import { explain, t } from "../i18n/language.js";
import { Table } from "../table/table.js";
import { fill, stylesheet } from "../old/dom.js";
import { notice } from "../old/notice.js";
import { sound } from "../ui/sound.js";
import { countdownScene, isWaitedFor, lobbyScene } from "./lobby.js";
import { reactionButton } from "./reactions.js";
import { Readiness } from "./readiness.js";
import { showSoloResult } from "./result.js";
import { rivals } from "./rivals.js";
import { standsScene } from "./stands.js";
import { isQuickMatch, roomTitle } from "./terms.js";

/** @typedef {import("./feed.js").RoomFeed} RoomFeed */

/**
 * What a page that holds a room, such as an event's, puts in place of the room's own parts. Each
 * function's signal aborts when its scene ends.
 * @typedef {object} Surroundings
 * @property {string} [title] of the tab
 * @property {(signal: AbortSignal) => Child} [aside] beside the table
 * @property {(signal: AbortSignal) => Child} [waiting] the whole page, before the cards
 * @property {(signal: AbortSignal) => Child} [ended] the whole page, once the viewer's game has ended
 */

export const roomStyles = () => Promise.all(["table", "room", "gallery", "field"].map(stylesheet));

/** A tab out of sight says in its title that somebody waits. @param {RoomFeed} feed */
function tabTitle(feed) {
  if (!document.hidden || !isWaitedFor(feed)) return roomTitle(feed.room);
  return t(isQuickMatch(feed.room) ? "match.found" : "lobby.waitedFor");
}

/** @param {RoomFeed} feed @param {Surroundings} around */
function sceneOf({ room, seat }, around) {
  if (room.phase === "lobby" || room.phase === "countdown") return room.phase;
  const playing = seat?.tally?.status === "playing";
  if (seat && !playing && around.ended) return "ended";
  const atTable = seat?.board && (room.mode === "solo" || playing);
  return atTable ? "table" : "stands";
}

/** @param {RoomFeed} feed @param {Surroundings} around @param {AbortSignal} signal @param {string[]} [commands] */
function tableScene(feed, around, signal, commands) {
  const table = new Table(feed, signal, commands);
  if (around.aside) fill(table.aside, around.aside(signal));
  if (around.ended) return table;
  if (feed.room.mode === "race") {
    fill(table.aside, rivals(feed, signal));
    table.controls.append(reactionButton(feed, signal));
    return table;
  }
  if (feed.room.day) fill(table.aside, dailyField(feed, signal));
  showSoloResult(table, feed, signal);
  return table;
}

/**
 * @param {PageContext} context @param {RoomFeed} feed
 * @param {string[]} [commands] the viewer's so far, if at hand @param {Surroundings} [around]
 */
export function showRoom({ main, query, signal }, feed, commands, around = {}) {
  const overlay = query.has("overlay");
  const readiness = new Readiness(feed, signal);
  let scene = "";
  let leaving = new AbortController();
  /** @type {Table | null} */
  let table = null;
  signal.addEventListener("abort", () => leaving.abort());

  /** @param {string} name any scene but the table @param {AbortSignal} until @returns {[style: string, Child]} */
  function build(name, until) {
    if (name === "ended") return ["", around.ended?.(until)];
    if (name === "stands") return ["", standsScene(feed, query, until)];
    if (around.waiting) return ["", around.waiting(until)];
    if (name === "lobby") return ["", lobbyScene(feed, readiness, overlay, until)];
    return ["felt", countdownScene(feed, until)];
  }

  async function show() {
    const own = sceneOf(feed, around);
    const next = overlay && own === "table" ? "stands" : own;
    setTitle(around.title ?? tabTitle(feed));
    if (next === scene) return;
    if (scene === "countdown" && next !== "lobby") sound("start");
    scene = next;
    // The last cards fly home before the podium takes the table's place.
    if (table) await table.still();
    if (signal.aborted || next !== scene) return;
    leaving.abort();
    leaving = new AbortController();
    table = next === "table" ? tableScene(feed, around, leaving.signal, commands) : null;
    if (table) return table.showIn(main);
    const [style, content] = build(next, leaving.signal);
    main.className = overlay ? "overlay" : style;
    document.body.dataset.chrome = overlay ? "none" : "page";
    fill(main, content);
  }

  document.addEventListener("visibilitychange", show, { signal });
  feed.on("change", show, signal);
  feed.on(
    "failed",
    (error) => {
      leaving.abort();
      main.className = "";
      document.body.dataset.chrome = "page";
      fill(main, notice(explain(error)));
    },
    signal,
  );
  return show();
}
