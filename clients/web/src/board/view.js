/**
 * Draws a board, and animates it to the next. The nodes always stand where the board says; an
 * animation only shows them on the way, so nothing ever waits for one.
 */

import { createElement, render } from "preact";

import { reducedMotion, setting } from "../app/settings.js";
import { t } from "../i18n/language.js";
import { HOME, pileAt, placeOf } from "../rules/board.js";
import { rankOf, RANKS, SUITS } from "../rules/cards.js";
import { cardName, placeName } from "./art.js";
import { layOut, spotsOf } from "./layout.js";
import { CardFace, SuitMark } from "./pictures.js";

const FLIGHT_MILLISECONDS = 190;
const STAGGER_MILLISECONDS = 70;
const CASCADE_MILLISECONDS = 1300;
const SHAKE_MILLISECONDS = 240;
/** How much longer each speed takes. @type {Record<string, number>} */
const SLOWNESS = { slow: 2, normal: 1, fast: 0.45 };
const FLYING_LAYER = 100;

/** @typedef {import("./layout.js").Spot} Spot */

/** @param {number} x @param {number} y */
const shift = (x, y) => `translate(${x}px, ${y}px)`;

/** @param {string} tag @param {Record<string, string | false>} attributes false leaves one out */
function newNode(tag, attributes) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value) node.setAttribute(name, value);
  return node;
}

/** @param {HTMLElement} node @param {string} card @param {boolean} large */
const drawFace = (node, card, large) => render(createElement(CardFace, { card, large }), node);

export class BoardView {
  /** @type {Board | null} */
  board = null;
  /** @type {import("./layout.js").Layout | null} */
  layout = null;
  /** @type {Map<string, Spot>} */
  spots = new Map();
  /** @type {Map<string, HTMLElement>} */
  cards = new Map();
  /** @type {Map<string, HTMLElement>} */
  places = new Map();
  /** Cards under a pointer, and where it holds them. @type {Map<string, {x: number, y: number}>} */
  #held = new Map();
  /** @type {Map<string, Animation>} */
  #flights = new Map();
  #size = { width: 0, height: 0 };
  #options;

  /**
   * The element takes its size from CSS. `labels` shows the places' keys, and `playable` makes
   * places buttons and lets a low, wide board put its cells and homes at the sides.
   * @param {{element?: HTMLElement, label?: string, labels?: boolean, playable?: boolean}} [options]
   */
  constructor({ element, label = t("board"), labels = false, playable = false } = {}) {
    this.#options = { labels, playable };
    this.element =
      element ??
      newNode("div", { class: "board", role: playable ? "group" : "img", "aria-label": label });
    new ResizeObserver(() => this.resize()).observe(this.element);
  }

  /**
   * Cards that have moved fly to their places, in the order of `steps` where those are given.
   * @param {Board} board @param {{steps?: Step[], animate?: boolean}} [options]
   */
  show(board, { steps = [], animate = true } = {}) {
    const before = this.board;
    this.board = board;
    const sameShape =
      before?.columns.length === board.columns.length && before.cells.length === board.cells.length;
    if (sameShape && this.layout)
      this.#draw(steps, animate && !reducedMotion() && !document.hidden);
    else this.resize(true);
  }

  /** Lay the board out again, if its size has changed. */
  resize(anyway = false) {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!anyway && width === this.#size.width && height === this.#size.height) return;
    this.#size = { width, height };
    if (!this.board || !width) return void (this.layout = null);
    const { labels, playable } = this.#options;
    const wasLarge = this.layout?.large;
    const leftHanded = playable && setting("hand") === "left";
    const layout = (this.layout = layOut(this.board, width, height, {
      labels,
      leftHanded,
      flanks: playable,
      plain: setting("cards") === "bold",
    }));
    this.element.style.setProperty("--card-width", `${layout.cardWidth}px`);
    this.element.style.setProperty("--card-height", `${layout.cardHeight}px`);
    this.element.classList.toggle("sideways", layout.sideways);
    this.#drawPlaces(layout);
    if (layout.large !== wasLarge) {
      for (const [card, node] of this.cards) drawFace(node, card, layout.large);
    }
    for (const flight of this.#flights.values()) flight.cancel();
    this.spots = new Map();
    this.#draw([], false);
  }

  /** Give a class to these cards and places, and take it from all others. @param {string} name @param {string[]} marked */
  mark(name, marked) {
    for (const [key, node] of [...this.cards, ...this.places]) {
      node.classList.toggle(name, marked.includes(key));
    }
  }

  /** Light the cards that a step takes, and their target. @param {Step | null | undefined} step */
  light(step) {
    if (!step || !this.board) return this.mark("lit", []);
    const [card, target] = step;
    const pile = pileAt(this.board, placeOf(this.board, card));
    this.mark("lit", [...pile.slice(pile.indexOf(card)), this.landing(card, target)]);
  }

  /** The card that another would be put on, or the place itself if it shows none. @param {string} card @param {string} target */
  landing(card, target) {
    return (target !== HOME && this.board && pileAt(this.board, target).at(-1)) || target;
  }

  /** Draw cards away from their spots, until `release`. @param {string[]} cards @param {number} dx @param {number} dy */
  hold(cards, dx, dy) {
    for (const card of cards) {
      const [spot, node] = [this.spots.get(card), this.cards.get(card)];
      if (!spot || !node) continue;
      this.#flights.get(card)?.cancel();
      this.#held.set(card, { x: spot.x + dx, y: spot.y + dy });
      node.classList.add("held");
      node.style.transform = shift(dx, dy);
    }
  }

  /** Cards that are still held fly back. */
  release() {
    if (this.board && this.#held.size) this.show(this.board);
  }

  /** Shake cards that may not move. @param {string[]} cards */
  shake(cards) {
    if (reducedMotion()) return;
    const transform = [0, -4, 4, -2, 0].map((pixels) => shift(pixels, 0));
    for (const card of cards) this.cards.get(card)?.animate({ transform }, SHAKE_MILLISECONDS);
  }

  /** @param {import("./layout.js").Layout} layout */
  #drawPlaces(layout) {
    const names = Object.keys(layout.places).sort(
      (one, other) => layoutOrder(one) - layoutOrder(other),
    );
    if (names.join() !== [...this.places.keys()].join()) {
      this.places = new Map(names.map((place) => [place, this.#newPlace(place)]));
      this.element.replaceChildren(...this.places.values());
    }
    for (const [place, { style }] of this.places) {
      const { x, y, width, height } = layout.places[place];
      Object.assign(style, {
        left: `${x}px`,
        top: `${y}px`,
        width: `${width}px`,
        height: `${height}px`,
      });
    }
    const home = layout.places[HOME];
    this.places
      .get(HOME)
      ?.querySelectorAll(".slot")
      .forEach((slot, index) => {
        const { x, y } = layout.homes[SUITS[index]];
        /** @type {HTMLElement} */ (slot).style.transform = shift(x - home.x, y - home.y);
      });
  }

  /** @param {string} place */
  #newPlace(place) {
    const { labels, playable } = this.#options;
    const kind = place === HOME ? "homes" : /\d/.test(place) ? "column" : "cell";
    const node = newNode("div", {
      class: `place ${kind}`,
      "data-place": place,
      "data-key": labels && place,
      role: playable && "button",
    });
    for (const suit of place === HOME ? SUITS : [null]) {
      const slot = node.appendChild(newNode("span", { class: "slot" }));
      if (suit) render(createElement(SuitMark, { suit }), slot);
    }
    return node;
  }

  /** @param {Step[]} steps @param {boolean} animate */
  #draw(steps, animate) {
    const { board, layout } = this;
    if (!board || !layout) return;
    const spots = spotsOf(board, layout);
    const changed = [...spots].filter(([card, spot]) => {
      return this.#held.has(card) || JSON.stringify(spot) !== JSON.stringify(this.spots.get(card));
    });
    // All reading comes before any writing, so the browser lays out once.
    const starts = changed.map(([card]) => (animate ? this.#seenAt(card) : undefined));
    const stagger = Math.min(STAGGER_MILLISECONDS, CASCADE_MILLISECONDS / (steps.length || 1));
    const slowness = SLOWNESS[setting("speed")];
    let turn = 0;
    changed.forEach(([card, spot], index) => {
      const node = this.#put(card, spot, layout);
      const start = starts[index];
      const old = this.spots.get(card);
      const travels = old?.place !== spot.place || this.#held.has(card);
      // The cards of a run have no steps of their own: they leave with the one before them.
      const step = steps.findLastIndex(([stepped]) => stepped === card);
      if (step >= 0) turn = step;
      else if (changed[index - 1]?.[1].place !== spot.place) turn = 0;
      this.#flights.get(card)?.cancel();
      if (!start || !old) return;
      const zIndex = spot.layer + (travels ? FLYING_LAYER : 1);
      const transform = shift(start.x - spot.x, start.y - spot.y);
      const flight = node.animate(
        [
          // While it waits for its turn, a card lies among its old neighbours.
          { transform, zIndex: turn && travels ? old.layer + 1 : zIndex, offset: 0 },
          { transform, zIndex, offset: 0.001 },
          { transform: shift(0, 0), zIndex },
        ],
        {
          duration: FLIGHT_MILLISECONDS * slowness,
          delay: travels && !this.#held.has(card) ? turn * stagger * slowness : 0,
          easing: "cubic-bezier(0.2, 0.7, 0.3, 1)",
          fill: "backwards",
        },
      );
      this.#flights.set(card, flight);
    });
    this.#held.clear();
    this.spots = spots;
    this.#nest();
    if (this.#options.playable) this.#namePlaces(board);
  }

  /** Make each card a child of its place, in the order of the pile. */
  #nest() {
    for (const [place, parent] of this.places) {
      let previous = parent.children[place === HOME ? SUITS.length - 1 : 0];
      for (const [card, spot] of this.spots) {
        const node = spot.place === place && this.cards.get(card);
        if (!node) continue;
        if (previous.nextSibling !== node) previous.after(node);
        previous = node;
      }
    }
  }

  /** Where the eye has a card now. @param {string} card */
  #seenAt(card) {
    const node = this.cards.get(card);
    if (this.#held.has(card)) return this.#held.get(card);
    if (!node || this.#flights.get(card)?.playState !== "running") return this.spots.get(card);
    const [box, origin] = [node.getBoundingClientRect(), this.element.getBoundingClientRect()];
    return { x: box.left - origin.left, y: box.top - origin.top };
  }

  /** @param {string} card @param {Spot} spot @param {import("./layout.js").Layout} layout */
  #put(card, spot, layout) {
    let node = this.cards.get(card);
    if (!node) {
      node = newNode("div", { class: "card", "data-card": card, role: "img" });
      drawFace(node, card, layout.large);
      this.cards.set(card, node);
    }
    node.setAttribute("aria-label", cardName(card));
    const { x, y } = layout.places[spot.place];
    node.classList.remove("held");
    node.classList.toggle("stacked", spot.place === HOME && rankOf(card) > 1);
    Object.assign(node.style, { left: `${spot.x - x}px`, top: `${spot.y - y}px`, transform: "" });
    node.style.setProperty("--layer", String(spot.layer + 1));
    node.style.setProperty("--squeeze", spot.squeeze.toFixed(2));
    return node;
  }

  /** @param {Board} board */
  #namePlaces(board) {
    const tops = [...SUITS]
      .filter((suit) => board.homes[suit])
      .map((suit) => RANKS[board.homes[suit] - 1] + suit);
    for (const [place, node] of this.places) {
      const cards = (place === HOME ? tops : pileAt(board, place)).map(cardName).join(", ");
      node.setAttribute("aria-label", `${placeName(place)}: ${cards || t("place.empty")}`);
    }
  }
}

/** Cells, homes, then columns: the order in which a screen reader meets them. @param {string} place */
function layoutOrder(place) {
  return "abcdh1234567890".indexOf(place);
}
