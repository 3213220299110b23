/** A long list that is read a page at a time. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { pathOf } from "../net/api.js";
import type { Answer, GetRoute, Params } from "../protocol/index.js";
import { type Outcome, useAnswer, useTracked } from "./answers.js";

type PagedRoute = { [R in GetRoute]: Answer<R> extends { total: number } ? R : never }[GetRoute];

export interface Paging {
  /** Of the page that `value` holds. */
  offset: number;
  size: number;
  total: number;
  turn: (offset: number) => void;
}

/**
 * One page of a route that takes `offset` and `limit`, kept current. A page stays until the next one
 * has come, and a list that has shrunk below the page on show turns back to its last page.
 */
export function usePages<R extends PagedRoute>(
  route: R,
  params: Params<R>,
  size: number,
  firstOffset = 0,
) {
  return usePagesFrom(useTracked<"GET /ladder">, route, params, size, firstOffset);
}

/** As `usePages`, but the page on show changes only on `reload`. */
export function useFetchedPages<R extends PagedRoute>(route: R, params: Params<R>, size: number) {
  return usePagesFrom(useAnswer<"GET /ladder">, route, params, size, 0);
}

/** The ladder stands for any paged route here, since only `total` is read. */
function usePagesFrom<R extends PagedRoute, Source extends Outcome<{ total: number }>>(
  useSource: (route: "GET /ladder", params: object) => Source,
  route: R,
  params: Params<R>,
  size: number,
  firstOffset: number,
): Omit<Source, "value"> & Outcome<Answer<R>> & Paging {
  const list = pathOf(route, params);
  const [asked, setAsked] = useState({ list, offset: firstOffset });
  const wanted = asked.list === list ? asked.offset : 0;
  const turn = (offset: number) => setAsked({ list, offset });
  const page = { ...(params as object), offset: wanted, limit: size };
  const source = useSource(route as "GET /ladder", page);
  const { value, error } = source;

  const last = value ? Math.max(0, Math.ceil(value.total / size) - 1) * size : wanted;
  useLayoutEffect(() => {
    if (wanted > last) turn(last);
  });
  const shown = useRef({ list, offset: wanted, value });
  if (wanted <= last && (value || error || shown.current.list !== list)) {
    shown.current = { list, offset: wanted, value };
  }
  const { offset, value: answer } = shown.current;
  return { ...source, value: answer as Answer<R>, offset, size, total: answer?.total ?? 0, turn };
}
