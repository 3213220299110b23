/** Timers that stop when their page is left. */

const MOST_TRIES = 100;

/**
 * Resolves after the wait, and never if the signal aborts first.
 * @param {number} milliseconds @param {AbortSignal} signal @returns {Promise<void>}
 */
export function pause(milliseconds, signal) {
  return new Promise((resolve) => setTimeout(() => signal.aborted || resolve(), milliseconds));
}

/** Call now, and then at each interval. @param {number} milliseconds @param {AbortSignal} signal @param {() => void} tick */
export function every(milliseconds, signal, tick) {
  if (signal.aborted) return;
  const timer = setInterval(tick, milliseconds);
  signal.addEventListener("abort", () => clearInterval(timer));
  tick();
}

/** A growing wait with jitter, so that a restarted server is not met by everyone at once. @param {number} failures */
export function backOff(failures) {
  return Math.min(4000, 250 * 2 ** failures) * (0.5 + Math.random() / 2);
}

/** Ask until `attempt` returns true: often at first, then seldom, and not for ever. @param {AbortSignal} signal @param {() => Promise<boolean>} attempt */
export async function askUntilDone(signal, attempt) {
  for (let tries = 0; tries < MOST_TRIES && !(await attempt().catch(() => false)); tries++) {
    await pause(backOff(tries / 2), signal);
  }
}
