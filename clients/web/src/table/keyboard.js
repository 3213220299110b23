/** The whole game by keys: typed moves, or arrows and Enter. */

import { t } from "../i18n/language.js";
import { HOME, isColumn, pileAt } from "../rules/board.js";
import { Refusal, runLength } from "../rules/moves.js";
import { showKeys } from "./key-list.js";

/** @typedef {import("./actions.js").Actions} Actions */

/** @type {Record<string, keyof Actions>} */
const SHORTCUTS = { u: "undo", t: "hint", f: "finish", r: "resign", y: "redo" };
/** These work after the game's end too. @type {Record<string, keyof Actions>} */
const GAME_KEYS = { F2: "fresh", F3: "pick", F4: "restart", n: "next" };

/** The Latin letter or the digit of a key, whichever layout is active. @param {KeyboardEvent} event */
function symbolOf({ key, code, shiftKey }) {
  if (key === "?" || (code === "Slash" && shiftKey && key === ",")) return "?";
  if (code === "Slash" && key === ".") return "/";
  if (/^[a-z\d]$/i.test(key)) return key.toLowerCase();
  return /^(?:Key|Digit)(.)$/.exec(code)?.[1].toLowerCase() ?? key;
}

/** The place that an arrow leads to: along its row, or to the nearest in the other. @param {import("../board/layout.js").Layout} layout @param {string} from @param {string} arrow */
function neighbour({ places }, from, arrow) {
  const along = arrow === "ArrowLeft" || arrow === "ArrowRight";
  const row = Object.keys(places)
    .filter((place) => (isColumn(place) === isColumn(from)) === along)
    .sort((one, other) => places[one].x - places[other].x || places[one].y - places[other].y);
  if (along) return row.at((row.indexOf(from) + (arrow === "ArrowLeft" ? -1 : 1)) % row.length);
  const { x } = places[from];
  const gap = (/** @type {string} */ place) =>
    Math.max(places[place].x - x, x - places[place].x - places[place].width + 1, 0);
  return row.sort((one, other) => gap(one) - gap(other))[0];
}

/** @param {import("./hand.js").Hand} hand @param {Actions} actions @param {AbortSignal} signal */
export function followKeyboard(hand, actions, signal) {
  const { view, seat, voice } = hand;
  let cursor = "1";
  let counting = false;

  /** The board is one stop for Tab, and hands focus on to the place last used. */
  view.element.tabIndex = 0;
  view.element.addEventListener("focus", () => {
    if (view.element.matches(":focus-visible")) focusOn(cursor);
  });
  view.element.addEventListener("focusout", () => (view.element.tabIndex = 0));

  /** @param {string} place */
  function focusOn(place) {
    const node = view.places.get((cursor = place));
    node?.setAttribute("tabindex", "-1");
    node?.focus();
    view.element.tabIndex = -1;
  }

  /** @param {string} symbol */
  function type(symbol) {
    const { grip } = hand;
    if (counting) {
      counting = false;
      if (grip) resize(grip.source, /^[1-9a-d]$/.test(symbol) ? parseInt(symbol, 16) : 0);
    } else if (symbol === "v") {
      counting = true;
      if (grip && isColumn(grip.source)) voice.say(t("keys.howMany"));
      else voice.refuse(new Refusal("bad_notation", "count_first"));
    } else if (symbol === HOME && !grip) {
      actions.homes();
    } else if (view.places.has(symbol)) {
      hand.choose(symbol);
    } else {
      hand.hold(null);
      if (symbol in SHORTCUTS) actions[SHORTCUTS[symbol]]();
    }
  }

  /** @param {string} source @param {number} count */
  function resize(source, count) {
    const fits =
      count > 0 && count <= runLength(seat.game.variant, pileAt(seat.game.board, source));
    voice.say("");
    hand.hold(fits ? { source, count } : null);
    if (!fits) voice.refuse(new Refusal("does_not_fit", "not_a_run"));
  }

  /** @param {KeyboardEvent} event @param {boolean} onPlace */
  function steer({ key, shiftKey }, onPlace) {
    const { grip } = hand;
    if (shiftKey && grip && (key === "ArrowUp" || key === "ArrowDown")) {
      const run = runLength(seat.game.variant, pileAt(seat.game.board, grip.source));
      const count = (grip.count ?? run) + (key === "ArrowUp" ? 1 : -1);
      resize(grip.source, Math.min(run, Math.max(1, count)));
    } else if (view.layout) {
      focusOn(onPlace ? (neighbour(view.layout, cursor, key) ?? cursor) : cursor);
    }
  }

  /** @param {KeyboardEvent} event @returns {boolean} whether the key was the table's */
  function press(event) {
    const symbol = symbolOf(event);
    const target = /** @type {HTMLElement} */ (event.target);
    const place = target.dataset.place;
    cursor = place ?? cursor;
    if (event.ctrlKey || event.metaKey) {
      if ((symbol !== "z" && symbol !== "y") || !hand.playing) return false;
      actions[symbol === "y" || event.shiftKey ? "redo" : "undo"]();
    } else if (symbol === "?") {
      showKeys();
    } else if (Object.hasOwn(GAME_KEYS, symbol)) {
      if (!event.repeat) actions[GAME_KEYS[symbol]]();
    } else if (!hand.playing) {
      return false;
    } else if (symbol === "/") {
      actions.find();
    } else if (symbol.startsWith("Arrow")) {
      steer(event, Boolean(place));
    } else if (event.repeat) {
      return false;
    } else if (place && (symbol === "Enter" || symbol === " ")) {
      if (hand.grip?.source === place && place !== HOME) hand.tap(hand.grip);
      else if (place === HOME && !hand.grip) actions.homes();
      else hand.choose(place);
    } else if (symbol === "Escape" || symbol === "Backspace") {
      counting = false;
      hand.hold(null);
    } else if (/^[a-z\d]$/.test(symbol)) {
      type(symbol);
    } else {
      return false;
    }
    return true;
  }

  addEventListener(
    "keydown",
    (event) => {
      if (event.altKey || document.querySelector("dialog[open]")) return;
      if (!(event.target instanceof HTMLElement) || event.target.matches("input, textarea, select"))
        return;
      if (press(event)) event.preventDefault();
    },
    { signal },
  );
}
