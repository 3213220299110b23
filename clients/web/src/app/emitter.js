/** Named events, whose listeners go when their signal aborts. */
export class Emitter {
  /** @type {Map<string, Set<(...details: any[]) => void>>} */
  #listeners = new Map();

  /** @param {string} name @param {(...details: any[]) => void} listener @param {AbortSignal} [signal] */
  on(name, listener, signal) {
    if (signal?.aborted) return;
    const listeners = this.#listeners.get(name) ?? new Set();
    this.#listeners.set(name, listeners.add(listener));
    signal?.addEventListener("abort", () => listeners.delete(listener));
  }

  /** @param {string} name @param {...unknown} details */
  emit(name, ...details) {
    const listeners = this.#listeners.get(name) ?? new Set();
    for (const listener of [...listeners]) if (listeners.has(listener)) listener(...details);
  }
}
