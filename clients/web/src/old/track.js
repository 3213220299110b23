import { track as follow } from "../net/track.js";

/** @param {string} route @param {AbortSignal} signal @param {(answer: any) => unknown} show @param {(error: any) => unknown} [failed] @returns {Promise<void>} */
export function track(route, signal, show, failed) {
  let shown = "";
  return new Promise((resolve, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason));
    follow(`/api${route}`, signal, (outcome) => {
      const text = JSON.stringify(outcome);
      if (text === shown || text === "{}") return;
      shown = text;
      if (!outcome.error) show(outcome.value);
      else if (failed) failed(outcome.error);
      else reject(outcome.error);
      resolve();
    });
  });
}

/** @param {string} route @param {AbortSignal} signal @param {(answer: any) => unknown} show */
export function trackAside(route, signal, show) {
  track(route, signal, show, () => null).catch(() => null);
}
