/** Waits for the server's solver. */

import { useLayoutEffect, useState } from "preact/hooks";

import { pathOf } from "../net/api.js";
import { isWorthRetrying } from "../net/errors.js";
import type { Answer, Params } from "../protocol/index.js";
import { type Outcome, useTracked } from "./answers.js";

type SearchRoute = "GET /rooms/{room}/par" | "GET /rooms/{room}/seats/{seat}/review";

/** A search's answer, which is tracked until it is done. A failure that may pass is not reported. */
export function useSearch<R extends SearchRoute>(
  route: R,
  params: Params<R> | null,
): Outcome<Answer<R>> {
  const path = params && pathOf(route, params);
  const [done, setDone] = useState<{ path: string | null; value: Answer<SearchRoute> }>();
  const isDone = done !== undefined && done.path === path;
  const tracked = useTracked<SearchRoute>(
    route,
    isDone ? null : (params as Params<SearchRoute> | null),
  );
  const value = isDone ? done.value : tracked.value;
  useLayoutEffect(() => {
    if (value?.state === "done") setDone({ path, value });
  }, [value]);
  const mayPass = isWorthRetrying(tracked.error);
  return { value: value as Answer<R> | undefined, error: mayPass ? undefined : tracked.error };
}
