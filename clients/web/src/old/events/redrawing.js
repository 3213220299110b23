/** Parts of a page that follow a changing event. */

import { fill } from "../../old/dom.js";

/**
 * Fill an element now and after each change of the feed, but only when `state` has changed, so
 * that a button is not replaced under a finger. It is hidden while there is nothing in it.
 * @param {HTMLElement} element @param {import("./feed.js").EventFeed} feed @param {AbortSignal} signal
 * @param {() => unknown} state @param {() => Child} build
 */
export function following(element, feed, signal, state, build) {
  /** @type {string | null} */
  let shown = null;
  const show = () => {
    if (shown === (shown = JSON.stringify([state()]))) return;
    fill(element, build());
    element.hidden = !element.hasChildNodes();
  };
  feed.on("change", show, signal);
  show();
  return element;
}

/** Gives a function whose every call aborts the signal of the call before. @param {AbortSignal} signal */
export function inTurn(signal) {
  let turn = new AbortController();
  signal.addEventListener("abort", () => turn.abort());
  return () => {
    turn.abort();
    turn = new AbortController();
    if (signal.aborted) turn.abort();
    return turn.signal;
  };
}
