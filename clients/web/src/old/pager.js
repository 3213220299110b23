/** The pages of a long list. */

import { t } from "../i18n/language.js";
import { track } from "../old/track.js";
import { actionButton } from "./buttons.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

/** Buttons that turn the pages of a long list. @param {number} offset @param {number} size @param {number} total @param {(offset: number) => unknown} turn */
export function pager(offset, size, total, turn) {
  /** @param {"previous" | "next"} name @param {number} to */
  const button = (name, to) => {
    const attributes = {
      class: "icon-button",
      "aria-label": t(`page.${name}`),
      "data-focus": name,
    };
    return actionButton(
      { ...attributes, disabled: to < 0 || to >= total },
      () => turn(to),
      icon(name),
    );
  };
  const range = t("page.range", { from: offset + 1, to: Math.min(total, offset + size), total });
  return (
    total > size &&
    h(
      "div",
      { class: "row centre small" },
      button("previous", offset - size),
      range,
      button("next", offset + size),
    )
  );
}

/**
 * `track` for a list that comes in pages, as `{total, …}`. `show` gets each answer with its pager.
 * A list that has shrunk below the page on show turns back to its last page.
 * @param {string} route without `offset` and `limit` @param {number} size @param {AbortSignal} signal
 * @param {(answer: any, buttons: Child, offset: number) => unknown} show
 * @param {{offset?: number, failed?: (error: Error) => unknown}} [options]
 */
export function trackPages(route, size, signal, show, { offset = 0, failed } = {}) {
  let page = new AbortController();
  signal.addEventListener("abort", () => page.abort());
  /** @param {number} from */
  async function turn(from) {
    signal.throwIfAborted();
    page.abort();
    page = new AbortController();
    /** @type {Promise<void> | undefined} */
    let turningBack;
    /** @param {{total: number}} answer */
    const receive = (answer) => {
      const last = Math.max(0, Math.ceil(answer.total / size) - 1) * size;
      if (from > last) turningBack = turn(last);
      else show(answer, pager(from, size, answer.total, turn), from);
    };
    const query = `${route.includes("?") ? "&" : "?"}offset=${from}&limit=${size}`;
    await track(route + query, page.signal, receive, failed).catch((error) => {
      if (!turningBack) throw error;
    });
    await turningBack;
  }
  return turn(offset);
}
