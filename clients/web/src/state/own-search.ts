/** This tab's search for a live rival. It goes on from page to page, and through a reload. */

import { signal } from "@preact/signals";
import { useLayoutEffect } from "preact/hooks";

import { navigate } from "../app/navigation.js";
import { tabStore } from "../app/storage.js";
import { identityEvents } from "../net/identity.js";
import { socket } from "../net/socket.js";
import { isQuickMatch } from "../room/terms.js";
import { sound } from "../ui/sound.js";
import type { RoomFeed } from "./room.js";

export interface OwnSearch {
  /** When it was asked for, by this device's clock. */
  since: number;
  daily: boolean;
  /** The only player who will do. */
  rival?: Player;
  /** Whether the rival had asked first. Otherwise a rival who does not answer is sent a duel. */
  accepts?: boolean;
  /** Whether the rival has been shown the challenge. */
  isSeen?: boolean;
  /** Whether the player has chosen to wait, so that no duel may start by itself. */
  isPatient?: boolean;
}

/** The match that a search has led to, and the page that the player was taken from. */
interface Pairing {
  room: string;
  search: OwnSearch;
  from: string;
  wasPlaying: boolean;
}

export const ownSearch = signal<OwnSearch | null>(tabStore.read("search"));
/** Why the server ended the last search, if it did. */
export const searchRefusal = signal<unknown>(null);
/** Whether the search rests while another race is being started in its place. */
export const isReplacing = signal(false);

const engagement = signal<"solo" | "ranked" | "racing" | null>(null);

/** Whether the player is at a table from which nobody may call them away. */
export const isEngaged = () => engagement.value === "ranked" || engagement.value === "racing";

export const isOnSearchPage = () =>
  location.pathname.startsWith("/race") && new URLSearchParams(location.search).has("quick");

function setSearch(search: OwnSearch | null) {
  ownSearch.value = search;
  tabStore.write("search", search);
}

export function startSearch(terms: Partial<OwnSearch>) {
  searchRefusal.value = null;
  tabStore.write("activeAt", Date.now());
  setSearch({ since: Date.now(), daily: false, ...terms });
}

export function amendSearch(change: Partial<OwnSearch>) {
  const search = ownSearch.peek();
  if (search) setSearch({ ...search, ...change });
}

export const endSearch = () => setSearch(null);

identityEvents.on("switch", endSearch);

/** Say what the viewer is doing in this room. A race ends a search, and a ranked game pauses it. */
export function useEngagement({ room, seat }: RoomFeed) {
  const isPlaying = seat !== null && (seat.tally?.status ?? "playing") === "playing";
  const isRacing = room.mode === "race" || room.purpose === "event";
  const doing = !isPlaying ? null : isRacing ? "racing" : seat.ranked ? "ranked" : "solo";
  useLayoutEffect(() => {
    engagement.value = doing;
    const search = ownSearch.peek();
    if (search && !search.rival && (doing === "racing" || (doing === "ranked" && search.daily)))
      endSearch();
    return () => void (engagement.value = null);
  }, [doing]);
}

export function pairingOf(room: string): Pairing | null {
  const pairing = tabStore.read("pairing");
  return pairing?.room === room ? pairing : null;
}

/** Go to this room if it is the match that the search has found, and say whether it is. */
export function takePairing(room: Room) {
  const search = ownSearch.peek();
  // A match that has just fallen through may still be heard from.
  const isNew = room.phase === "lobby" && room.seats.length === 2 && !pairingOf(room.room);
  if (!search || !isNew || room.you === null || !isQuickMatch(room)) return false;
  const from = location.pathname + location.search;
  const wasPlaying = engagement.peek() === "solo";
  tabStore.write("pairing", { room: room.room, search, from, wasPlaying });
  endSearch();
  sound("start");
  navigate(`/room/${room.room}`, { replace: isOnSearchPage() });
  return true;
}

/** Return from a match that did not start, and say whether the search goes on. */
export function resumeSearch(room: string) {
  const pairing = pairingOf(room);
  const search = pairing && !pairing.search.accepts ? pairing.search : null;
  if (search) setSearch({ ...search, isSeen: false });
  navigate(pairing?.from ?? "/race", { replace: true });
  return search !== null;
}

/** Leave the queue and do something else, unless a rival is found at the last moment. */
export async function insteadOfSearch(work: () => Promise<unknown>) {
  if (isReplacing.peek()) return;
  const since = ownSearch.peek()?.since;
  const isCurrent = () => ownSearch.peek()?.since === since;
  isReplacing.value = true;
  try {
    await socket.request({ t: "unmatch" });
    if (isCurrent()) await work();
    if (isCurrent()) endSearch();
  } finally {
    isReplacing.value = false;
  }
}
