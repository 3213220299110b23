/** Keeps a page's place through a change of language, or a visit to another page and back. */

/** @type {Map<string, {game: string, index: number}>} */
const lastByPage = new Map();

/**
 * Where this page last left this game, or 0. `current` is asked as the page is left.
 * @param {string} page @param {string} game @param {AbortSignal} signal @param {() => number} current
 */
export function bookmark(page, game, signal, current) {
  signal.addEventListener("abort", () => lastByPage.set(page, { game, index: current() }));
  const last = lastByPage.get(page);
  return last?.game === game ? last.index : 0;
}
