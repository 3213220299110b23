/** The controls of a playback: buttons, a scrubber, the speed and the keys. */

import { formatClock, t } from "../i18n/language.js";
import { iconButton } from "../old/buttons.js";
import { fill, h } from "../old/dom.js";
import { select } from "../old/fields.js";
import { icon } from "../old/icons.js";
import { nameOf } from "../old/player.js";
import { boardInWords, moveLabel, spokenMove } from "./narration.js";

/** @typedef {import("./playback.js").Playback} Playback */

const SPEEDS = [0.5, 1, 2, 4, 8];
const SHORT_WAIT_MILLISECONDS = 1500;

/** @param {Playback} playback @param {AbortSignal} signal */
function listenToKeys(playback, signal) {
  /** @type {Record<string, () => void>} */
  const actions = {
    ArrowLeft: () => playback.seek(playback.index - 1),
    ArrowRight: () => playback.seek(playback.index + 1),
    Home: () => playback.seek(0),
    End: () => playback.seek(playback.length),
    " ": () => playback.toggle(),
  };
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const owners = event.key === " " ? "button, summary, [type=checkbox]" : "[type=range]";
    const target = /** @type {Element} */ (event.target);
    if (!actions[event.key] || target.closest(`dialog, select, textarea, ${owners}`)) return;
    event.preventDefault();
    actions[event.key]();
  };
  document.addEventListener("keydown", onKey, { signal });
}

/** @param {Playback} playback */
function speedChoice(playback) {
  const options = SPEEDS.map(
    (speed) => /** @type {[number, string]} */ ([speed, speed < 1 ? "½×" : `${speed}×`]),
  );
  const control = select("speed", options, playback.speed);
  control.setAttribute("aria-label", t("playback.speed"));
  control.addEventListener("change", () => playback.setSpeed(Number(control.value)));
  return control;
}

/** A switch that cuts long thinking short. @param {Playback} playback */
export function skipWaitsSwitch(playback) {
  const box = h("input", { type: "checkbox" });
  box.addEventListener("change", () => {
    playback.longestWait = box.checked ? SHORT_WAIT_MILLISECONDS : Infinity;
  });
  return h("label", { class: "check small" }, box, t("playback.skipWaits"));
}

/** `timed` shows the clock. @param {Playback} playback @param {AbortSignal} signal @param {{timed?: boolean}} [options] */
export function transport(playback, signal, { timed = false } = {}) {
  const scrubber = h("input", { type: "range", min: 0, "aria-label": t("playback.position") });
  scrubber.addEventListener("input", () => playback.seek(scrubber.valueAsNumber));
  const toggle = h("button", { type: "button", class: "icon-button toggle" });
  toggle.addEventListener("click", () => playback.toggle());
  const caption = h("p", { class: "caption" });
  const clock = h("span", { class: "elapsed" });
  const announcement = h("p", { class: "unseen", role: "status" });
  const boards = h("div", { class: "unseen" });

  // Only a board that stands still is worth reading out.
  const describe = () => {
    const { index, length, recording } = playback;
    const move = recording.moveAt(index);
    const who = move && recording.size > 1 ? `${nameOf(move.player)}, ` : "";
    const text = move
      ? `${t("playback.at", { index, length })}: ${who}${spokenMove(move)}`
      : t("playback.start");
    scrubber.setAttribute("aria-valuetext", text);
    announcement.textContent = document.activeElement === scrubber ? "" : text;
    const lists = recording.seatsAt(index).map((seat) => {
      return seat && boardInWords(seat.board, t("gallery.board", { name: nameOf(seat.player) }));
    });
    fill(boards, lists);
  };

  const showMove = () => {
    const { index, length, recording } = playback;
    const move = recording.moveAt(index);
    scrubber.max = String(length);
    scrubber.value = String(index);
    fill(
      caption,
      h("b", null, `${index}/${length}`),
      move ? moveLabel(move) : t("playback.start"),
      move && recording.size > 1 && h("bdi", null, nameOf(move.player)),
    );
    if (!playback.playing) describe();
  };

  /** @type {boolean | null} */
  let shownPlaying = null;
  const showTime = () => {
    clock.textContent = `${formatClock(playback.time)} / ${formatClock(playback.duration)}`;
    if (shownPlaying === playback.playing) return;
    shownPlaying = playback.playing;
    const name = playback.playing ? "pause" : "play";
    toggle.title = t(`playback.${name}`);
    toggle.setAttribute("aria-label", toggle.title);
    fill(toggle, icon(name));
    if (!playback.playing) describe();
  };

  playback.on("move", showMove, signal);
  playback.on("tick", showTime, signal);
  showMove();
  showTime();
  listenToKeys(playback, signal);

  const buttons = h(
    "div",
    { class: "buttons" },
    iconButton("first", t("playback.first"), () => playback.seek(0)),
    iconButton("previous", t("playback.previous"), () => playback.seek(playback.index - 1)),
    toggle,
    iconButton("next", t("playback.next"), () => playback.seek(playback.index + 1)),
    iconButton("last", t("playback.last"), () => playback.seek(playback.length)),
  );
  const controls = h(
    "div",
    { class: "controls" },
    h("div", { class: "readout" }, caption, timed && clock),
    scrubber,
    buttons,
    speedChoice(playback),
  );
  const group = { class: "transport", role: "group", "aria-label": t("playback.controls") };
  return h("div", group, controls, announcement, boards);
}
