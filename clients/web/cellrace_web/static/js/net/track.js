/** Keeps the answer of a GET route current, through the socket and with no polling. */

import { backOff, pause } from "../app/timers.js";
import { api, failedWith, isTemporary, RequestError } from "./api.js";
import { socket } from "./socket.js";

/** How many callers follow each path. @type {Map<string, number>} */
const trackers = new Map();

/** The server answers now, and at each change. A tab out of sight is sent nothing. @param {string} path */
async function subscribe(path) {
  const wanted = () => trackers.has(path) && !document.hidden;
  for (let failures = 0; wanted(); failures++) {
    try {
      return void (await socket.request({ t: "track", path }));
    } catch (error) {
      // A socket that is down is asked again when it is welcomed.
      const down = failedWith(error, "offline") && socket.status !== "online";
      if (down || !(isTemporary(error) || failedWith(error, "rate_limited"))) return;
      await pause(backOff(failures), new AbortController().signal);
    }
  }
}

function subscribeAll() {
  for (const path of trackers.keys()) {
    if (document.hidden) socket.send({ t: "untrack", path });
    else void subscribe(path);
  }
}
// A change of player is a new connection too.
socket.on("welcome", subscribeAll);
document.addEventListener("visibilitychange", subscribeAll);

/** @param {string} path @param {AbortSignal} signal */
function hold(path, signal) {
  trackers.set(path, (trackers.get(path) ?? 0) + 1);
  signal.addEventListener("abort", () => {
    const left = (trackers.get(path) ?? 1) - 1;
    if (left) return void trackers.set(path, left);
    trackers.delete(path);
    socket.send({ t: "untrack", path });
  });
  void subscribe(path);
}

/**
 * Call `show` with the answer of `/api` + route, now and whenever it differs, until the signal
 * aborts. Resolves once the first answer is shown.
 *
 * Failures go to `failed`, and `show` is called again when the route recovers. With no `failed`,
 * a failure of the first answer rejects, and a later one leaves what is shown.
 * @param {string} route @param {AbortSignal} signal @param {(answer: any) => unknown} show
 * @param {(error: RequestError) => unknown} [failed]
 */
export async function track(route, signal, show, failed) {
  const path = `/api${route}`;
  let shown = "";
  /** @param {unknown} answer */
  const succeed = (answer) => {
    const text = JSON.stringify(answer);
    if (text === shown) return;
    shown = text;
    show(answer);
  };
  /** @param {unknown} error */
  const fail = (error) => {
    if (!failed || !(error instanceof RequestError)) throw error;
    if (shown === error.code) return;
    shown = error.code;
    failed(error);
  };
  // The first answer does not wait for the socket to open.
  await api(route, { signal }).then(succeed, fail);
  signal.throwIfAborted();
  /** @param {Tracked} tracked */
  const receive = ({ path: answered, status, body }) => {
    if (answered !== path) return;
    if (status < 400) return succeed(body);
    if (failed) fail(new RequestError(body.code, body.message, body.reason, body.values));
  };
  socket.on("tracked", receive, signal);
  hold(path, signal);
}

/** `track` for what a page can do without: nobody waits for it, and a failure shows nothing. @param {string} route @param {AbortSignal} signal @param {(answer: any) => unknown} show */
export function trackAside(route, signal, show) {
  track(route, signal, show, () => null).catch((error) => {
    if (!signal.aborted) throw error;
  });
}
