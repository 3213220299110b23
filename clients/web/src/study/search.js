/** Waits for the server's solver. */

import { failedWith, isTemporary } from "../net/errors.js";
import { track } from "../old/track.js";

/**
 * Follow a search until it is done, through a failure that may pass.
 * @template {{state: "working" | "done"}} Answer
 * @param {string} path @param {AbortSignal} signal @param {(answer: Answer) => void} [onWorking]
 * @returns {Promise<Answer>}
 */
export function searched(path, signal, onWorking) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const following = new AbortController();
    /** @param {unknown} error */
    const fail = (error) => {
      reject(error);
      following.abort();
    };
    /** @param {Answer} answer */
    const show = (answer) => {
      if (answer.state === "working") return onWorking?.(answer);
      resolve(answer);
      following.abort();
    };
    signal.addEventListener("abort", () => fail(signal.reason), { signal: following.signal });
    track(path, following.signal, show, (error) => {
      if (!isTemporary(error) && !failedWith(error, "rate_limited")) fail(error);
    }).catch(fail);
  });
}
