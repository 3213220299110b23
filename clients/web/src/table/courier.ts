/** Sends the outbox's moves from any page, and tells the player of those that cannot be stored. */

import { t } from "../i18n/language.js";
import { failedWith, isWorthRetrying } from "../net/errors.js";
import { identityEvents } from "../net/identity.js";
import { ensureIdentity } from "../net/sign-in.js";
import { outbox, type Unsent } from "../net/outbox.js";
import { socket } from "../net/socket.js";
import { forgetGame, forgetStrangersGames, noteRoom, noteStored } from "../offline/kept-games.js";
import { lineAfter } from "../rules/checksum.js";
import { keep } from "../state/room.js";
import { toast } from "../ui/toast.js";

const ROUND_MILLISECONDS = 2000;
const NOTICE_MILLISECONDS = 12_000;
const OTHERS_KEPT_MILLISECONDS = 90 * 86_400_000;
// Under the connection's 30 messages a second, with room for a table's own.
const GAP_MILLISECONDS = 50;

/** Not worth another try until the tab is next shown. */
const postponed = new Set<string>();
/** So that a round which was cut short is not begun again. */
const delivered = new Set<string>();
let busy = false;

const mayPass = (error: unknown) => isWorthRetrying(error) || failedWith(error, "unauthorized");

async function createRoom(name: string, { room: key, offline }: Unsent) {
  const { deal, variant } = offline ?? {};
  const room = await socket.request({
    t: "create",
    mode: "solo",
    deal,
    variant,
    key,
    untimed: true,
  });
  keep(room.room, AbortSignal.abort());
  noteRoom(key, room, name);
}

/** Resolves with how many moves the server will never take. */
async function sendMoves({ room, player, seq, line, moves }: Unsent) {
  for (const [index, move] of moves.entries()) {
    const play = { t: "play", room, seq: seq + index + 1, move, line } as const;
    line = lineAfter(line, move);
    if (delivered.has(JSON.stringify(play))) continue;
    const gap = new Promise((resolve) => setTimeout(resolve, GAP_MILLISECONDS));
    try {
      await socket.request(play);
    } catch (error) {
      if (mayPass(error) || socket.player?.id !== player) throw error;
      if (!failedWith(error, "duplicate")) return moves.length - index;
    }
    delivered.add(JSON.stringify(play));
    // A hidden tab's timers are held back for a second or more, so it goes on until it is refused.
    if (!document.hidden) await gap;
  }
  return 0;
}

async function deliver(name: string, unsent: Unsent) {
  if (unsent.offline) return createRoom(name, unsent);
  const dropped = await sendMoves(unsent);
  if (dropped) forgetGame(unsent.room);
  else noteStored(unsent);
  // A table has added to them meanwhile, or another tab has seen to them.
  if (JSON.stringify(outbox.read(name)) !== JSON.stringify(unsent)) return;
  // They stay until a tab that the player is looking at can say so.
  if (dropped && document.hidden) return void postponed.add(name);
  outbox.write(name, null);
  if (dropped) toast(t("unsent.dropped", { count: dropped }), NOTICE_MILLISECONDS);
}

const nextWaiting = () =>
  outbox.own().find(([name]) => !outbox.attended.has(name) && !postponed.has(name));

/** Send all that waits, as far as the connection allows. */
export async function sendUnsent() {
  if (busy || !nextWaiting()) return;
  busy = true;
  try {
    if (!(await socket.reachable())) return;
    await ensureIdentity();
    for (let next; (next = nextWaiting());) {
      const [name, unsent] = next;
      await deliver(name, unsent).catch((error) => {
        if (mayPass(error)) throw error;
        // Such as an offline game on what turns out to be today's deal.
        postponed.add(name);
      });
    }
    delivered.clear();
  } catch (error) {
    if (!mayPass(error)) throw error;
  } finally {
    busy = false;
  }
}

export function startCourier() {
  const own = new Set(outbox.own().map(([name]) => name));
  for (const [name, { at }] of outbox.all()) {
    if (!own.has(name) && Date.now() - at > OTHERS_KEPT_MILLISECONDS) outbox.write(name, null);
  }
  const tryAll = () => {
    postponed.clear();
    void sendUnsent();
  };
  identityEvents.on("change", forgetStrangersGames);
  socket.on("welcome", tryAll);
  document.addEventListener("visibilitychange", tryAll);
  setInterval(sendUnsent, ROUND_MILLISECONDS);
  tryAll();
}
