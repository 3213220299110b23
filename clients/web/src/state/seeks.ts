/** The people whose search for a race this visitor could accept. */

import { useLayoutEffect } from "preact/hooks";

import { visit } from "../app/navigation.js";
import { identity } from "../net/identity.js";
import { socket } from "../net/socket.js";
import type { Seek } from "../protocol/index.js";
import { useTracked } from "./answers.js";

export type Call = Seek & { isChallenge: boolean };

function useSeeks(route: "GET /seeks" | "GET /me/challenges", isWanted: boolean) {
  const { value, error } = useTracked(route, isWanted ? {} : null);
  return value && !error ? value.seeks : [];
}

/** Challenges come first, and then the longest wait. */
export function useCalls(isWanted: boolean): Call[] {
  const me = identity();
  // A page that may be making its visitor a player opens the socket itself, once it knows as whom.
  const { path, query } = visit.value;
  const mayConnect = isWanted && !/^\/(daily|deal|room)\b/.test(path) && !query.has("quick");
  useLayoutEffect(() => void (mayConnect && socket.reachable()), [mayConnect]);
  // With no connection a seek cannot be accepted, and asking would cost a first visit a request.
  const isOn = isWanted && socket.status === "online";
  const challenges = useSeeks("GET /me/challenges", isOn && me !== null);
  const seeks = useSeeks("GET /seeks", isOn).filter(({ player }) => player.id !== me?.id);

  const hasDaily = seeks.some(({ deal }) => deal) || challenges.some(({ deal }) => deal);
  const own = useTracked("GET /me", me && hasDaily ? {} : null).value;
  const blocks = useTracked("GET /me/blocks", me && seeks.length ? {} : null).value;
  const isWelcome = ({ player }: Seek) =>
    !me || (blocks && !blocks.players.some(({ id }) => id === player.id));
  return [
    ...challenges.map((seek) => ({ ...seek, isChallenge: true })),
    ...seeks.filter(isWelcome).map((seek) => ({ ...seek, isChallenge: false })),
  ].filter(({ deal }) => !deal || !me || own?.today.state === "unused");
}
