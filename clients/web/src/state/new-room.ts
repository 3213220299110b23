/** Opens the room of an address that starts a game, with or without a connection. */

import { useState } from "preact/hooks";

import { renameAddress } from "../app/navigation.js";
import { backOff, pause } from "../app/timers.js";
import { explain } from "../i18n/language.js";
import { isTemporary, RequestError } from "../net/errors.js";
import { outbox } from "../net/outbox.js";
import { asPlayer } from "../net/sign-in.js";
import { socket } from "../net/socket.js";
import { keptGames, noteRoom } from "../offline/kept-games.js";
import type { GameFields } from "../room/deal-fields.js";
import { unlessOffline } from "../room/start.js";
import { Game } from "../rules/game.js";
import { LocalFeed } from "../table/feed.js";
import { toast } from "../ui/toast.js";
import { useTask } from "./answers.js";
import { RoomFeed } from "./room.js";

const MOST_OFFLINE_GAMES = 200;
const BLINK_MILLISECONDS = 2000;

const newKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

/** Repeats of a `create` with one key all give one room. */
async function create(fields: GameFields, key: string, until: AbortSignal, isLate = false) {
  // The server's clock would miss the time that the player has had with the cards.
  const untimed = isLate || Boolean(outbox.read(key));
  const feed = await RoomFeed.from({ t: "create", ...fields, key, untimed }, until);
  noteRoom(key, feed.room);
  return feed;
}

/** The copy of the game that was made with this key, if it is still running. */
function reopen(key: string, until: AbortSignal) {
  const kept = keptGames().find((each) => each.key === key);
  if (!kept) return;
  noteRoom(key, kept.room);
  return RoomFeed.reopen(kept.room, until);
}

/**
 * The key for a game that is played offline: the history entry's own unsent game, or else an
 * unfinished one on that deal. An older key that holds no moves may name a game that the server
 * has, where new moves would be dropped, so it is never used again.
 */
function offlineKey({ deal, variant }: GameFields, key: string, isNew: boolean) {
  if (outbox.read(key)) return key;
  const unfinished = outbox
    .own()
    .find(
      ([, { offline }]) =>
        offline && offline.deal === deal && offline.variant === variant && !offline.ended,
    );
  if (unfinished) return unfinished[1].room;
  if (outbox.all().length >= MOST_OFFLINE_GAMES) throw new RequestError("offline_full");
  return isNew ? key : newKey();
}

/** Resolves with the room of a game that is being played offline, once this tab or another has it. */
function roomFor(fields: GameFields, key: string, until: AbortSignal) {
  return new Promise<RoomFeed>((resolve) => {
    let isFound = false;
    const settle = (feed?: RoomFeed) => feed && ((isFound = true), resolve(feed));
    outbox.on("elsewhere", () => isFound || settle(reopen(key, until)), until);
    const shownAt = Date.now();
    const ask = async () => {
      for (let failures = 0; !isFound; failures++) {
        await pause(backOff(failures), until);
        if (!(await socket.reachable()) || isFound) continue;
        const isLate = Date.now() - shownAt > BLINK_MILLISECONDS;
        try {
          settle(await asPlayer(() => create(fields, key, until, isLate)));
        } catch (error) {
          if (until.aborted || isTemporary(error)) continue;
          toast(explain(error));
          await new Promise((welcomed) => socket.on("welcome", welcomed, until));
        }
      }
    };
    void ask();
  });
}

/**
 * The page takes the room's address, so that a reload returns to the same seat. A numbered solo
 * deal that the server cannot be asked for is a `LocalFeed`, until it can.
 */
export function useNewRoom(fields: GameFields) {
  const [later, setLater] = useState<RoomFeed>();
  const [entry] = useState(() => ({
    key: history.state?.key ?? newKey(),
    isNew: !history.state?.key,
  }));
  const enter = (feed: RoomFeed) => (renameAddress(`/room/${feed.id}`), feed);
  const { value, error } = useTask("new room", async (until) => {
    history.replaceState({ key: entry.key }, "");
    const made = await unlessOffline(fields, () => create(fields, entry.key, until));
    until.throwIfAborted();
    const feed = made ?? reopen(entry.key, until);
    if (feed) return enter(feed);
    const key = offlineKey(fields, entry.key, entry.isNew);
    history.replaceState({ key }, "");
    void roomFor(fields, key, until).then((found) => until.aborted || setLater(enter(found)));
    const deal = Number(fields.deal);
    return new LocalFeed(key, deal, Game.dealt(deal, fields.variant));
  });
  return { value: later ?? value, error };
}
