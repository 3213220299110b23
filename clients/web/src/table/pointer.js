/** Taps and drags. Cards are found by where they will lie, so an animation never gets in the way. */

import { setting } from "../app/settings.js";
import { HOME, isColumn, pileAt } from "../rules/board.js";
import { runLength } from "../rules/moves.js";
import { cardsOf, dropTarget, targetsOf } from "./intent.js";

const DRAG_PIXELS = { mouse: 5, other: 9 };
const DOUBLE_MILLISECONDS = 500;
const DOUBLE_PIXELS = { mouse: 8, other: 18 };

/** @typedef {{x: number, y: number}} Point */
/** A place, and how many cards lie from the touched one down; 0 if none was touched. @typedef {{place: string, count: number}} Hit */

/** @param {Point} one @param {Point} other */
const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);

/** @param {import("../board/view.js").BoardView} view @param {Point} point @returns {Hit | null} */
function hitAt({ layout, board, spots }, { x, y }) {
  if (!layout || !board) return null;
  const slack = layout.cardWidth * 0.04;
  const [place] =
    Object.entries(layout.places).find(
      ([, box]) =>
        x >= box.x - slack && x < box.x + box.width + slack && y >= box.y && y < box.y + box.height,
    ) ?? [];
  if (!place) return null;
  const pile = place === HOME ? [] : pileAt(board, place);
  const index = pile.findLastIndex((card) => {
    const top = spots.get(card)?.y ?? Infinity;
    return y >= top && y < top + layout.cardHeight;
  });
  return { place, count: index < 0 ? 0 : pile.length - index };
}

/** @param {import("./hand.js").Hand} hand @param {() => void} onHomes a tap on the homes with nothing in hand */
export function followPointer(hand, onHomes) {
  const { view, seat } = hand;
  const { element } = view;
  /** @type {(Hit & {id: number, from: Point, board: Board | null, dragging: boolean}) | null} */
  let press = null;
  /** The last tap that made a move. @type {(Point & {at: number, seq: number}) | null} */
  let lastMove = null;

  /** @param {PointerEvent} event */
  const pointOf = (event) => {
    const { left, top } = element.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };
  /** @param {PointerEvent} event */
  const kindOf = (event) => (event.pointerType === "mouse" ? "mouse" : "other");
  /** @param {Hit} hit */
  const isRun = ({ place, count }) =>
    count > 0 && count <= runLength(seat.game.variant, pileAt(seat.game.board, place));

  /** @param {Hit} hit */
  function tap(hit) {
    const { place, count } = hit;
    const { grip } = hand;
    const picked = isRun(hit) ? count : undefined;
    if (grip?.source === place && count && setting("tap") === "select") {
      if (picked === grip.count) hand.hold(null);
      else hand.hold({ source: place, count: picked });
    } else if (grip && grip.source !== place) {
      // Onto a card, the run that fits is meant, whichever of its cards was selected.
      const ontoCard = isColumn(place) && pileAt(seat.game.board, place).length;
      hand.put(ontoCard ? { source: grip.source } : grip, place);
    } else if (!count) {
      hand.hold(null);
      if (place === HOME) onHomes();
    } else if (setting("tap") === "select") {
      hand.hold({ source: place, count: picked });
    } else {
      hand.tap({ source: place, count });
    }
  }

  /** @param {NonNullable<typeof press>} drag @param {Point} point */
  function targetOf({ place, count, from }, point) {
    const grip = { source: place, count };
    const spot = view.spots.get(cardsOf(seat.game, grip)[0]);
    if (!spot || !view.layout) return null;
    const corner = { x: spot.x + point.x - from.x, y: spot.y + point.y - from.y };
    return dropTarget(view.layout, corner, place, targetsOf(seat.game, grip));
  }

  function cancel() {
    if (press?.dragging) hand.hold(null);
    press = null;
    view.mark("aimed", []);
    view.release();
  }

  /** @param {PointerEvent} event */
  function sendHome(event) {
    cancel();
    const hit = hitAt(view, pointOf(event));
    if (!hit?.count) return;
    const card = cardsOf(seat.game, { source: hit.place, count: hit.count })[0];
    if (hit.count === 1) hand.put({ source: hit.place, count: 1 }, HOME);
    else hand.voice.refuse({ reason: "not_free", details: { card } });
  }

  element.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary || !hand.playing) return;
    // On a Mac, Ctrl makes a click a right-click.
    if (event.button === 2 || (event.ctrlKey && !event.button)) return sendHome(event);
    if (event.button) return;
    cancel();
    const from = pointOf(event);
    const hit = hitAt(view, from);
    if (!hit) return hand.hold(null);
    press = { ...hit, id: event.pointerId, from, board: view.board, dragging: false };
    element.setPointerCapture(event.pointerId);
  });

  element.addEventListener("pointermove", (event) => {
    if (press?.id !== event.pointerId) return;
    if (press.board !== view.board) return cancel();
    const point = pointOf(event);
    const grip = { source: press.place, count: press.count };
    if (!press.dragging) {
      if (distance(point, press.from) < DRAG_PIXELS[kindOf(event)] || !isRun(press)) return;
      press.dragging = true;
      hand.hold(grip);
    }
    const cards = cardsOf(seat.game, grip);
    view.hold(cards, point.x - press.from.x, point.y - press.from.y);
    const target = targetOf(press, point);
    view.mark("aimed", target ? [view.landing(cards[0], target)] : []);
  });

  element.addEventListener("pointerup", (event) => {
    if (press?.id !== event.pointerId) return;
    const point = pointOf(event);
    const travelled = distance(point, press.from);
    // A hurried click slides a little, and is still a click.
    const tapped = travelled < DOUBLE_PIXELS[kindOf(event)] * 1.5;
    const { seq } = seat.prediction;
    const doubled =
      lastMove?.seq === seq &&
      event.timeStamp - lastMove.at < DOUBLE_MILLISECONDS &&
      distance(point, lastMove) < DOUBLE_PIXELS[kindOf(event)];
    if (press.board !== view.board || (tapped && doubled)) return cancel();
    if (tapped) {
      if (press.dragging) hand.hold(null);
      press.dragging = false;
      tap(press);
      if (seat.prediction.seq > seq) lastMove = { ...point, at: event.timeStamp, seq: seq + 1 };
    } else if (press.dragging) {
      const target = targetOf(press, point);
      if (target) hand.put({ source: press.place, count: press.count }, target);
    } else if (press.count && !isRun(press)) {
      // Dragging a buried card gets the same explanation as tapping it.
      hand.tap({ source: press.place, count: press.count });
    }
    cancel();
  });

  element.addEventListener("pointercancel", cancel);
  element.addEventListener("contextmenu", (event) => event.preventDefault());

  // A screen reader presses a place with a click that no pointer made.
  element.addEventListener("click", (event) => {
    const place = /** @type {Element} */ (event.target).closest("[data-place]");
    if (place && !event.detail && hand.playing)
      hand.choose(String(place.getAttribute("data-place")));
  });
}
