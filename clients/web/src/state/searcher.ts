/** Keeps the player in the server's queue while their search goes on, whatever page shows. */

import { useLayoutEffect, useRef } from "preact/hooks";

import { navigate, visit } from "../app/navigation.js";
import { tabStore } from "../app/storage.js";
import { backOff, every, pause } from "../app/timers.js";
import { duelAddress } from "../duels/words.js";
import { explain, t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { isTemporary, RequestError } from "../net/errors.js";
import { asPlayer } from "../net/sign-in.js";
import { socket } from "../net/socket.js";
import { useLifetime } from "./lifetime.js";
import {
  amendSearch,
  endSearch,
  insteadOfSearch,
  isEngaged,
  isOnSearchPage,
  isReplacing,
  type OwnSearch,
  ownSearch,
  searchRefusal,
  takePairing,
} from "./own-search.js";
import { tabHidden } from "./visibility.js";
import { nameInText } from "../ui/player.js";
import { toast } from "../ui/toast.js";

// A rival's open page has been told of a challenge, or a seek has been paired, within this time.
const REACH_MILLISECONDS = 2500;
const ANSWER_MILLISECONDS = 20_000;
// Someone who has left their desk must not be dealt into a rated race.
const IDLE_MILLISECONDS = 5 * 60_000;

function fail(error: unknown) {
  searchRefusal.value = error;
  endSearch();
  if (!isOnSearchPage()) toast(explain(error));
}

/** Turn a challenge into a duel. Its page opens, unless the player has gone on to something else. */
export function sendDuel(rival: Player, mayOpen = true) {
  const asked = visit.peek();
  return insteadOfSearch(async () => {
    const duel = await api("POST /duels", { body: { rival: rival.id } });
    const isAtTable = document.querySelector(".card-table[data-status=playing]");
    if (mayOpen && visit.peek() === asked && !isAtTable) navigate(duelAddress(duel));
    else toast(t("challenge.sent", { name: nameInText(rival) }));
  }).catch(fail);
}

async function search({ daily, rival, accepts }: OwnSearch, until: AbortSignal) {
  const request = { t: "match", deal: daily ? "daily" : undefined, rival: rival?.id } as const;
  const enqueue = async () => {
    for (let failures = 0; !until.aborted; failures++) {
      try {
        return await asPlayer(async () => until.aborted || socket.request(request));
      } catch (error) {
        if (!isTemporary(error)) return until.aborted || fail(error);
        await pause(backOff(failures), until);
      }
    }
  };
  socket.onMessage("waiting", ({ seen }) => seen && amendSearch({ isSeen: true }), until);
  socket.onMessage(
    "error",
    (error) => {
      // The day's attempt was begun on another device.
      const isSpent = error.code === "attempt_running" || error.code === "daily_deal";
      if (daily && isSpent && error.ref === undefined) fail(RequestError.of(error));
    },
    until,
  );
  await enqueue();
  // The queue forgets a player whose connection has dropped.
  socket.on("welcome", enqueue, until);
  if (!rival) return;
  await pause(REACH_MILLISECONDS, until);
  if (accepts) {
    endSearch();
    return toast(t("seek.gone", { name: nameInText(rival) }));
  }
  if (ownSearch.peek()?.isSeen) await pause(ANSWER_MILLISECONDS, until);
  await sendDuel(rival);
}

const isIdle = () => Date.now() - tabStore.read("activeAt") > IDLE_MILLISECONDS;

function endIfIdle() {
  if (!isIdle()) return;
  endSearch();
  toast(t("match.idle"));
}

function watchActivity(until: AbortSignal) {
  const note = () => tabStore.write("activeAt", Date.now());
  for (const type of ["pointerdown", "keydown", "wheel"])
    addEventListener(type, note, { signal: until, capture: true, passive: true });
  every(5000, until, endIfIdle);
}

/** A search rests in a hidden tab and at a ranked table, so that no rival waits for its player. */
export function useSearcher() {
  const own = ownSearch.value;
  const isAway = tabHidden.value || isEngaged();
  const isPaired = useRef(false);
  useLifetime((until) => {
    socket.onMessage("room", (room) => takePairing(room) && (isPaired.current = true), until);
  }, []);
  useLifetime((until) => own && watchActivity(until), [own?.since]);
  useLifetime(
    (until) => {
      if (!own || isAway || isReplacing.value) return;
      if (isIdle()) return endIfIdle();
      isPaired.current = false;
      until.addEventListener("abort", () => isPaired.current || socket.send({ t: "unmatch" }));
      void search(own, until);
    },
    [own?.since, isAway, isReplacing.value],
  );
  useLayoutEffect(() => {
    if (!own || !isAway) return;
    if (!own.rival) amendSearch({ isPatient: true });
    else if (own.accepts) endSearch();
    else void sendDuel(own.rival, false);
  }, [isAway]);
}
