/** Where a game stands among those played before, at the same time on their clocks. No DOM here. */

/** @param {[at: number, progress: number][]} trace @param {number} seconds */
export function progressAt(trace, seconds) {
  return trace.findLast(([at]) => at <= seconds)?.[1] ?? 0;
}

/**
 * The `place` among all and the viewer, where the sample is the whole field. Otherwise the `percent`
 * of the sample that is behind, to the nearest ten, which is as much as a sample can tell.
 * @param {import("../protocol/index.js").Field} field @param {number} progress @param {number} seconds
 * @returns {{place: number, total: number} | {percent: number, total: number}}
 */
export function standingIn({ sample, total }, progress, seconds) {
  const others = sample.map((trace) => progressAt(trace, seconds));
  if (others.length >= total) {
    const place = 1 + others.filter((other) => other > progress).length;
    return { place, total: others.length + 1 };
  }
  const behind = others.filter((other) => other < progress).length;
  return { percent: 10 * Math.round((10 * behind) / others.length), total };
}
