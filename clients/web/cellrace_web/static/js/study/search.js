/** Waits for the server's solver. */

import { backOff, pause } from "../app/timers.js";
import { api, failedWith, isTemporary } from "../net/api.js";

const ASK_MILLISECONDS = 500;

/**
 * Ask for a search until it is done, through a failure that may pass.
 * @template {{state: "working" | "done"}} Answer
 * @param {string} path @param {AbortSignal} signal @param {(answer: Answer) => void} [onWorking]
 * @returns {Promise<Answer>}
 */
export async function searched(path, signal, onWorking) {
  for (let failures = 0; ;) {
    try {
      const answer = await api(path, { signal });
      if (answer.state === "done") return answer;
      onWorking?.(answer);
      failures = 0;
    } catch (error) {
      if (!isTemporary(error) && !failedWith(error, "rate_limited")) throw error;
      await pause(backOff(failures++), signal);
    }
    await pause(ASK_MILLISECONDS, signal);
  }
}
