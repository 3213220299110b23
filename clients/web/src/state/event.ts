/** One event and the digest of its standings, kept current through reconnections. */

import { backOff, pause } from "../app/timers.js";
import { api } from "../net/api.js";
import { isWorthRetrying, RequestError } from "../net/errors.js";
import { identity } from "../net/identity.js";
import { socket } from "../net/socket.js";
import type { EventInfo, Placing, Standings } from "../protocol/index.js";
import { type Outcome, useOutcome, useTracked } from "./answers.js";

interface News {
  event: EventInfo;
  /** Null until the first one has come. */
  digest: Standings | null;
}

/** An event as its viewer has it now. */
export interface EventView extends News {
  entrants: number;
  /** The viewer's game in the digest's round. */
  own: Placing | undefined;
  /** Whether the viewer has the host's controls, as a club's admins do too. */
  mayHost: boolean;
}

/** How many components follow each event. One page may take an event over from another. */
const followers = new Map<string, number>();

function follow(id: string, until: AbortSignal, report: (outcome: Outcome<News>) => void) {
  let known: News | undefined;
  /** Through an outage the last news stays. After any other failure it is no longer true. */
  const fail = (error: unknown) => {
    if (!isWorthRetrying(error)) known = undefined;
    report({ value: known, error });
  };
  async function ask() {
    for (let failures = 0; socket.isOpen; failures++) {
      try {
        return await socket.request({ t: "follow", event: id });
      } catch (error) {
        fail(error);
        if (!isWorthRetrying(error)) return;
        await pause(backOff(failures), until);
      }
    }
  }
  socket.onMessage(
    "event",
    (event) => event.event === id && report({ value: (known = { digest: null, ...known, event }) }),
    until,
  );
  socket.onMessage(
    "standings",
    (digest) => digest.event === id && known && report({ value: (known = { ...known, digest }) }),
    until,
  );
  socket.onMessage(
    "error",
    (problem) => problem.values?.event === id && fail(RequestError.of(problem)),
    until,
  );
  socket.onMessage("welcome", ask, until);
  followers.set(id, (followers.get(id) ?? 0) + 1);
  until.addEventListener("abort", () => {
    const left = followers.get(id)! - 1;
    if (left) return void followers.set(id, left);
    followers.delete(id);
    socket.send({ t: "unfollow", event: id });
  });
  if (socket.isOpen) void ask();
  else void socket.reachable().then((isOpen) => isOpen || fail(new RequestError("offline")));
}

/** Follow an event. It all comes on the socket, so a crowd's pages make no HTTP request for it. */
export function useEvent(id: string): Outcome<EventView> {
  const { value, error } = useOutcome<News>(id, (until, report) => follow(id, until, report));
  const viewer = identity()?.id;
  const isHost = viewer !== undefined && value?.event.host?.id === viewer;
  const clubs = useTracked("GET /clubs", value?.event.club && !isHost ? {} : null).value?.clubs;
  if (!value) return { error };
  const { event, digest } = value;
  const isAdmin = Boolean(clubs?.some(({ club, admin }) => admin && club === event.club));
  const entrants = digest?.total ?? event.entrants;
  const own = digest?.nearby.find(({ player }) => player.id === viewer);
  return { value: { event, digest, entrants, own, mayHost: isHost || isAdmin } };
}

/** The address of the event's page, if this room is the viewer's game that the event waits for. */
export async function eventOfOwnGame(room: Room, signal: AbortSignal) {
  const { event, you, phase, seats } = room;
  if (!event || you === null || phase === "ended" || seats[you].counted) return null;
  const found = await api("GET /events/{event}", { params: { event }, signal }).catch(() => null);
  return found?.game === room.room && found.phase === "running" ? `/event/${event}` : null;
}
