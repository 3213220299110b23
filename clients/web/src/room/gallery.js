/** A room's boards side by side, one enlarged on request. Its styles are in css/gallery.css. */

import { BoardView } from "../board/view.js";
import { t } from "../i18n/language.js";
import { fill, h } from "../old/dom.js";
import { progressBar, progressOf, setProgressBar } from "../old/figures.js";
import { icon } from "../old/icons.js";
import { nameOf, playerName } from "../old/player.js";

const NARROW_PIXELS = 330;

/** @typedef {Pick<Seat, "player" | "kind" | "tally" | "board" | "place">} Shown */

/** How a seat stands, where it is not simply playing. @param {Shown} seat @param {boolean} connected */
export function standingBadge({ tally, place }, connected) {
  if (place) {
    const style = place === 1 ? "badge gold" : "badge";
    return h(
      "span",
      { class: style },
      tally?.status === "won" && icon("trophy"),
      t("seat.place", { place }),
    );
  }
  if (tally && tally.status !== "playing")
    return h("span", { class: "badge" }, t(`status.${tally.status}`));
  return !connected && h("span", { class: "badge away" }, t("seat.away"));
}

class Frame {
  #name = h("div", { class: "row grow" });
  #figures = h("span", { class: "small" });
  #bar;
  #progress = h("div", { class: "progress-only" });

  /** @param {number} index @param {Player} player @param {boolean} labels @param {() => void} onEnlarge */
  constructor(index, player, labels, onEnlarge) {
    this.player = player;
    this.view = new BoardView({ label: t("gallery.board", { name: nameOf(player) }), labels });
    this.button = h("button", { type: "button", class: "icon-button", onclick: onEnlarge });
    this.#bar = progressBar(null, index);
    this.element = h(
      "section",
      { class: "frame felt", "data-seat": index },
      h("header", null, this.#name, this.#figures, this.button),
      this.#bar,
      h("div", { class: "frame-body" }, this.view.element, this.#progress),
    );
    this.setEnlarged(false);
    // The bar has the frame's width, and a height that nothing here changes.
    new ResizeObserver(([{ contentRect }]) => {
      this.element.classList.toggle("narrow", contentRect.width <= NARROW_PIXELS);
    }).observe(this.#bar);
  }

  /** @param {boolean} enlarged */
  setEnlarged(enlarged) {
    const label = enlarged
      ? t("gallery.shrink")
      : t("gallery.enlarge", { name: nameOf(this.player) });
    this.element.classList.toggle("enlarged", enlarged);
    this.button.setAttribute("aria-label", label);
    fill(this.button, icon(enlarged ? "shrink" : "enlarge"));
  }

  /** @param {Shown} seat @param {boolean} connected @param {{steps?: Step[], animate?: boolean}} motion */
  show(seat, connected, motion) {
    const { home = 0, moves = 0, score = 0 } = seat.tally ?? {};
    fill(this.#name, playerName(seat.player, seat.kind), standingBadge(seat, connected));
    const progress = `${progressOf(seat.tally)}%`;
    fill(this.#figures, h("b", null, progress), ` · ${home}/52 · ${t("moves", { count: moves })}`);
    setProgressBar(this.#bar, seat.tally);
    this.view.element.hidden = !seat.board;
    this.#progress.hidden = Boolean(seat.board);
    this.element.classList.toggle("boardless", !seat.board);
    if (!seat.board) {
      fill(
        this.#progress,
        h("b", null, progress),
        `${t("cardsHome", { count: home })} · ${t("points", { count: score })}`,
      );
    } else if (seat.board !== this.view.board) {
      this.view.show(seat.board, motion);
    }
  }
}

export class Gallery {
  element = h("div", { class: "gallery" });
  /** By seat. @type {Map<number, Frame>} */
  frames = new Map();
  /** @type {number | null} */
  #enlarged = null;
  #labels;

  /** `labels` shows the places' keys on each board. */
  constructor({ labels = false } = {}) {
    this.#labels = labels;
  }

  /**
   * Show these seats; one that is null is left out. A board that is a new object is animated, and
   * `moved` gives the order in which its cards go.
   * @param {(Shown | null)[]} seats
   * @param {{moved?: {seat: number, steps: Step[]}, animate?: boolean, connected?: boolean[]}} [options]
   */
  show(seats, { moved, animate = true, connected = [] } = {}) {
    const frames = new Map();
    seats.forEach((seat, index) => {
      if (!seat) return;
      const known = this.frames.get(index);
      const same = known?.player.id === seat.player.id && known.player.name === seat.player.name;
      frames.set(
        index,
        same ? known : new Frame(index, seat.player, this.#labels, () => this.#toggle(index)),
      );
    });
    const changed =
      frames.size !== this.frames.size ||
      [...frames].some(([index, frame]) => this.frames.get(index) !== frame);
    this.frames = frames;
    if (changed) {
      fill(
        this.element,
        [...this.frames.values()].map((frame) => frame.element),
      );
      this.element.dataset.count = String(frames.size);
      this.#enlarge(null);
    }
    seats.forEach((seat, index) => {
      const steps = moved?.seat === index ? moved.steps : [];
      if (seat) this.frames.get(index)?.show(seat, connected[index] ?? true, { steps, animate });
    });
  }

  /** @param {number} index */
  #toggle(index) {
    this.#enlarge(this.#enlarged === index ? null : index);
  }

  /** @param {number | null} enlarged */
  #enlarge(enlarged) {
    this.#enlarged = enlarged;
    this.element.classList.toggle("focused", enlarged !== null);
    this.element.style.setProperty("--others", String(Math.max(1, this.frames.size - 1)));
    for (const [index, frame] of this.frames) frame.setEnlarged(index === enlarged);
  }
}
