/** Shows a room as its lobby, its countdown, the viewer's table or the stands, as it goes. */

import { setTitle } from "../app/router.js";
import { explain } from "../i18n/language.js";
import { Table } from "../table/table.js";
import { fill, stylesheet } from "../ui/dom.js";
import { notice } from "../ui/notice.js";
import { sound } from "../ui/sound.js";
import { countdownScene, lobbyScene } from "./lobby.js";
import { reactionButton } from "./reactions.js";
import { celebration, resultCard, soloActions } from "./result.js";
import { rivals } from "./rivals.js";
import { standsScene } from "./stands.js";
import { roomTitle } from "./terms.js";

/** @typedef {import("./feed.js").RoomFeed} RoomFeed */

export const roomStyles = () => Promise.all(["table", "room", "gallery"].map(stylesheet));

/** @param {RoomFeed} feed */
function sceneOf({ room, seat }) {
  if (room.phase === "lobby" || room.phase === "countdown") return room.phase;
  const atTable = seat?.board && (room.mode === "solo" || seat.tally?.status === "playing");
  return atTable ? "table" : "stands";
}

/** @param {RoomFeed} feed @param {AbortSignal} signal @param {string[]} [commands] */
function tableScene(feed, signal, commands) {
  const table = new Table(feed, signal, commands);
  if (feed.room.mode === "race") {
    fill(table.aside, rivals(feed, signal));
    table.controls.append(reactionButton(feed, signal));
    return table;
  }
  let shown = false;
  const showResult = async () => {
    const { room, seat } = feed;
    if (shown || !seat?.tally || seat.tally.status === "playing") return;
    shown = true;
    await table.still();
    const card = resultCard(room, 0, signal, soloActions(room));
    fill(table.cover, seat.tally.status === "won" && celebration(), card);
    card.focus({ preventScroll: true });
  };
  feed.on("change", showResult, signal);
  void showResult();
  return table;
}

/** @param {PageContext} context @param {RoomFeed} feed @param {string[]} [commands] the viewer's so far, if at hand */
export function showRoom({ main, query, signal }, feed, commands) {
  const overlay = query.has("overlay");
  let scene = "";
  let leaving = new AbortController();
  /** @type {Table | null} */
  let table = null;
  signal.addEventListener("abort", () => leaving.abort());

  async function show() {
    const next = overlay && sceneOf(feed) === "table" ? "stands" : sceneOf(feed);
    setTitle(roomTitle(feed.room));
    if (next === scene) return;
    if (scene === "countdown") sound("start");
    scene = next;
    // The last cards fly home before the podium takes the table's place.
    if (table) await table.still();
    if (signal.aborted) return;
    leaving.abort();
    leaving = new AbortController();
    table = next === "table" ? tableScene(feed, leaving.signal, commands) : null;
    main.className = overlay ? "overlay" : next === "stands" || next === "lobby" ? "" : "felt";
    document.body.dataset.chrome = overlay ? "none" : table ? "table" : "page";
    if (table) fill(main, table.element);
    else if (next === "lobby") fill(main, lobbyScene(feed, query, leaving.signal));
    else if (next === "countdown") fill(main, countdownScene(feed, leaving.signal));
    else fill(main, standsScene(feed, overlay, leaving.signal));
    table?.open();
  }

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
