/** Games played with no connection. Each is a line in the outbox until the server has a room for it. */

import { setTitle } from "../old/router.js";
import { backOff, pause } from "../app/timers.js";
import { explain, t } from "../i18n/language.js";
import { isTemporary } from "../net/errors.js";
import { outbox } from "../net/outbox.js";
import { socket } from "../net/socket.js";
import { Game } from "../rules/game.js";
import { Table } from "../table/table.js";
import { fill } from "../old/dom.js";
import { notice } from "../old/notice.js";
import { toast } from "../old/toast.js";
import { RoomFeed } from "../room/feed.js";
import { LocalFeed } from "./local-feed.js";
import { showOfflineResult } from "../room/result.js";
import { asPlayer } from "../room/start.js";

const MOST_GAMES = 200;
const BLINK_MILLISECONDS = 2000;

/** @typedef {{t: string, key: string, deal: number, variant?: VariantName}} Create */

/** A reload returns to its own game. Otherwise an unfinished one on that deal is taken up. @param {Create} create */
function keyFor({ key, deal, variant = "freecell" }) {
  if (outbox.read(key)) return key;
  const unfinished = outbox
    .own()
    .find(
      ([, { offline }]) => offline?.deal === deal && offline.variant === variant && !offline.ended,
    );
  return unfinished?.[1].room ?? key;
}

/** Resolves with the game's room once the server has made it. @param {Create} create @param {AbortSignal} signal */
async function roomFor(create, signal) {
  const shownAt = Date.now();
  for (let failures = 0; ; failures++) {
    await pause(backOff(failures), signal);
    if (!(await socket.reachable())) continue;
    try {
      // The server's clock would miss the time that the player has had with the cards.
      const untimed = Boolean(outbox.read(create.key)) || Date.now() - shownAt > BLINK_MILLISECONDS;
      return await asPlayer(() => RoomFeed.from({ ...create, untimed }, signal));
    } catch (error) {
      signal.throwIfAborted();
      if (isTemporary(error)) continue;
      toast(explain(error));
      await new Promise((resolve) => socket.on("welcome", resolve, signal));
    }
  }
}

/**
 * Show a table that needs no server, and call `go` with its room when there is one.
 * @param {PageContext} context @param {Create} create @param {(feed: RoomFeed) => unknown} go
 */
export function playOffline({ main, signal }, create, go) {
  const key = keyFor(create);
  if (!outbox.read(key) && outbox.all().length >= MOST_GAMES) {
    return fill(main, notice(t("offline.full")));
  }
  history.replaceState({ key }, "");
  const leaving = new AbortController();
  signal.addEventListener("abort", () => leaving.abort());
  const feed = new LocalFeed(key, create.deal, Game.dealt(create.deal, create.variant));
  const table = new Table(feed, leaving.signal);
  setTitle(t("dealNumber", { deal: create.deal }));
  table.showIn(main);
  showOfflineResult(table, feed, leaving.signal);
  roomFor({ ...create, key }, signal).then(
    (room) => {
      outbox.assign(key, room.room);
      leaving.abort();
      go(room);
    },
    (error) => signal.aborted || Promise.reject(error),
  );
}
