/** Calls to the HTTP routes, typed by their schema. */

import type { Answer, Body, Params, Route } from "../protocol/index.js";
import { RequestError } from "./errors.js";
import { identity, noteRefusal } from "./identity.js";

const ANSWER_MILLISECONDS = 15_000;

export interface CallOptions {
  /** A text or a file is sent as it is, and any other body as JSON. */
  body?: unknown;
  signal?: AbortSignal;
  /** The player to call as, where it must not be whoever the tab has become meanwhile. */
  as?: Identity | null;
}

type Options<R extends Route> = Omit<CallOptions, "body"> & {
  body?: Body<R>;
} & (object extends Params<R> ? { params?: Params<R> } : { params: Params<R> });

/** The address of a route. Parameters that its path does not name go into the query. */
export function pathOf<R extends Route>(route: R, params?: Params<R>): string {
  let path = `/api${route.split(" ")[1]}`;
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(params ?? {})) {
    if (path.includes(`{${name}}`))
      path = path.replace(`{${name}}`, encodeURIComponent(`${value}`));
    else if (value !== undefined) query.set(name, `${value}`);
  }
  return `${path}?${query}`.replace(/\?$/, "");
}

/** For example, `api("PATCH /clubs/{club}", { params: { club }, body: { name } })`. */
export function api<R extends Route>(
  route: R,
  ...[options]: object extends Params<R> ? [Options<R>?] : [Options<R>]
): Promise<Answer<R>> {
  const path = pathOf(route, options?.params as Params<R>);
  return call(route.split(" ")[0], path, options) as Promise<Answer<R>>;
}

/**
 * The header that says which player a request is from, or that it is from none. `Authorization` is
 * left to the browser, for a proxy that asks for a password.
 */
export function credentials(player = identity()): Record<string, string> {
  return { "Cellrace-Token": player?.token ?? "" };
}

/** `api` for an address that `pathOf` has made. */
export async function call(
  method: string,
  path: string,
  options: CallOptions = {},
): Promise<unknown> {
  const { body, signal, as = identity() } = options;
  const raw = body === undefined || typeof body === "string" || body instanceof Blob;
  let response, answer;
  try {
    // A bare path is refused on a page whose address was typed with a password in it.
    response = await fetch(location.origin + path, {
      method,
      headers: { ...credentials(as), ...(!raw && { "Content-Type": "application/json" }) },
      body: raw ? body : JSON.stringify(body),
      signal: AbortSignal.timeout(ANSWER_MILLISECONDS),
    });
    answer = response.status === 204 ? null : await response.json();
  } catch {
    signal?.throwIfAborted();
    // A proxy in front of a stopped server answers too, but not in JSON.
    throw new RequestError(response ? "unavailable" : "offline");
  }
  signal?.throwIfAborted();
  if (response.ok) return answer;
  if (answer?.code === "unauthorized" && as) {
    noteRefusal(as.token, answer.reason);
    if (method === "GET" && !options.as) return call(method, path, options);
  }
  throw RequestError.of({ code: "unavailable", ...answer });
}
