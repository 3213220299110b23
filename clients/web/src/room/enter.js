/** For an address that starts a game as it opens. */

import { renameAddress, setTitle, showPage } from "../old/router.js";
import { RequestError } from "../net/errors.js";
import { playOffline } from "../offline/game.js";
import { Table } from "../table/table.js";
import { stylesheet } from "../old/dom.js";
import { RoomFeed } from "./feed.js";
import { showSoloResult } from "./result.js";
import { createOnce, unlessOffline } from "./start.js";
import { roomTitle } from "./terms.js";

/** @param {PageContext} context @param {RoomFeed} feed */
function showSoloTable({ main, signal }, feed) {
  const table = new Table(feed, signal);
  setTitle(roomTitle(feed.room));
  table.showIn(main);
  showSoloResult(table, feed, signal);
  // The room's own page says what is wrong.
  feed.on("failed", () => showPage(), signal);
}

/** What shows the room, once it is loaded. A numbered solo deal loads nothing of lobbies and races. @param {Record<string, any>} fields */
async function loadScenes({ mode, deal }) {
  if (mode === "solo" && typeof deal === "number") {
    await stylesheet("table");
    return showSoloTable;
  }
  const { roomStyles, showRoom } = await import("./stage.js").catch(() => {
    throw new RequestError("offline");
  });
  await roomStyles();
  return showRoom;
}

/**
 * The page takes the room's address, so that a reload returns to the same seat. A numbered solo
 * deal is played even where the server cannot be reached.
 * @param {PageContext} context @param {Record<string, any>} fields those of `create`
 */
export async function enterNewRoom(context, fields) {
  const { signal } = context;
  const request = createOnce(fields);
  const [feed, show] = await Promise.all([
    unlessOffline(fields, () => RoomFeed.from(request, signal)),
    loadScenes(fields),
  ]);
  signal.throwIfAborted();
  /** @param {RoomFeed} made */
  const enter = async (made) => {
    renameAddress(`/room/${made.id}`);
    // Today's deal, asked for by its number, is a daily game with all that goes with one.
    const isPlain = made.room.day === null && made.seat?.board;
    await (show === showSoloTable && !isPlain ? showPage() : show(context, made));
  };
  if (feed) await enter(feed);
  else playOffline(context, { ...request, deal: fields.deal }, enter);
}
