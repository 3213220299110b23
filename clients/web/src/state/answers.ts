/** Hooks that give a component the server's answers. */

import { useState } from "preact/hooks";

import { backOff, pause } from "../app/timers.js";
import { call, pathOf } from "../net/api.js";
import { isTemporary } from "../net/errors.js";
import { socket } from "../net/socket.js";
import { type Outcome, track } from "../net/track.js";
import type { Answer, GetRoute, Params } from "../protocol/index.js";
import { useLifetime } from "./lifetime.js";

export type { Outcome };

/** A route's parameters. With null, nothing is asked, as while they are not known yet. */
type Wanted<R extends GetRoute> =
  object extends Params<R> ? [params?: Params<R> | null] : [params: Params<R> | null];

/** The outcome that `follow` last reported for this key. One for another key is never returned. */
export function useOutcome<Value>(
  key: string | null,
  follow: (signal: AbortSignal, report: (outcome: Outcome<Value>) => void) => void,
  round = 0,
): Outcome<Value> {
  const [last, setLast] = useState<{ key: string | null; outcome: Outcome<Value> }>();
  useLifetime(
    (signal) => {
      if (key === null) setLast(undefined);
      else follow(signal, (outcome) => signal.aborted || setLast({ key, outcome }));
    },
    [key, round],
  );
  return last?.key === key ? last.outcome : {};
}

// A hidden tab is kept current only on what may call its player back.
const EVEN_HIDDEN: GetRoute[] = ["GET /me/entries", "GET /me/challenges", "GET /seeks"];

/** The answer of a route, which the server keeps current. */
export function useTracked<R extends GetRoute>(route: R, ...[params]: Wanted<R>) {
  const path = params === null ? null : pathOf(route, params as Params<R>);
  const evenHidden = EVEN_HIDDEN.includes(route);
  const outcome = useOutcome<unknown>(path, (signal, report) =>
    track(path!, signal, report, { evenHidden }),
  );
  return outcome as Outcome<Answer<R>>;
}

/**
 * The result of some work, which is done again when `key` changes, and not at all while it is null.
 * While the server is away, the work is tried again. The signal lasts as long as the result is used.
 * After `reload`, the last result stays until the next has come.
 */
export function useTask<Value>(key: string | null, work: (signal: AbortSignal) => Promise<Value>) {
  const [round, setRound] = useState(0);
  const follow = async (signal: AbortSignal, report: (outcome: Outcome<Value>) => void) => {
    for (let failures = 0; ; failures++) {
      const attempt = new AbortController();
      signal.addEventListener("abort", () => attempt.abort(), { signal: attempt.signal });
      try {
        return report({ value: await work(attempt.signal) });
      } catch (error) {
        attempt.abort();
        report({ error });
        if (!isTemporary(error)) return;
      }
      do await pause(backOff(failures + 2), signal);
      while (!(await socket.reachable()) && socket.status === "offline");
    }
  };
  return { ...useOutcome(key, follow, round), reload: () => setRound((last) => last + 1) };
}

/** The answer of a route that does not change, or that cannot be tracked. */
export function useAnswer<R extends GetRoute>(route: R, ...[params]: Wanted<R>) {
  const path = params === null ? null : pathOf(route, params as Params<R>);
  return useTask(path, (signal) => call("GET", path!, { signal }) as Promise<Answer<R>>);
}
