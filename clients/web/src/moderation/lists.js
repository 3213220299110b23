/** The moderators' lists: the queue, players, and the log. Each fills the panel that it is given. */

import { formatDay, formatTime, t } from "../i18n/language.js";
import { api } from "../old/api.js";
import { fill, h } from "../old/dom.js";
import { field, onSubmit } from "../old/fields.js";
import { pager } from "../old/pager.js";
import { nameOf } from "../old/player.js";
import {
  act,
  banButton,
  renameButton,
  smallButton,
  strikeButton,
  strikeDayButton,
  subjectFacts,
  subjectName,
} from "./actions.js";
import { formatSeconds, showTiming } from "./timing.js";

const PAGE = 20;

/** @param {Child[]} lines @param {Child[]} buttons */
function row(lines, buttons) {
  return h(
    "li",
    null,
    h("div", { class: "stack tight grow" }, lines),
    h("div", { class: "row" }, buttons),
  );
}

/** @param {HTMLElement[]} rows @param {string} empty */
function list(rows, empty) {
  return rows.length ? h("ul", { class: "list" }, rows) : h("p", { class: "empty" }, empty);
}

/**
 * A paged list that is read again after each action, and never moves under a moderator's hand.
 * @template Item
 * @param {"cases" | "actions"} name @param {(item: Item, again: () => unknown) => HTMLElement} toRow
 */
function paged(name, toRow) {
  /** @param {HTMLElement} panel @param {AbortSignal} signal @returns {Promise<void>} */
  return async function show(panel, signal, offset = 0) {
    const answer = await api(`/moderation/${name}?offset=${offset}&limit=${PAGE}`, { signal });
    const turn = (to = offset) => show(panel, signal, to);
    if (offset && !answer[name].length) return turn(offset - PAGE);
    const rows = answer[name].map((/** @type {Item} */ item) => toRow(item, () => turn()));
    fill(panel, list(rows, t(`mod.empty.${name}`)), pager(offset, PAGE, answer.total, turn));
  };
}

/** @param {Case} questioned */
function caseSubject({ game, name, player }) {
  if (!game) return name === player.name ? t("mod.case.name") : t("mod.case.oldName", { name });
  const pace = t("mod.pace", { count: game.commands, time: formatSeconds(game.seconds) });
  const what = game.day ? t("mod.case.daily", { day: formatDay(game.day) }) : t("mod.case.game");
  return `${what}: ${pace}`;
}

/** @param {Case} questioned @param {() => unknown} again */
function caseRow(questioned, again) {
  const { player, game, reports, reasons, at } = questioned;
  const grounds = reasons.map((reason) => t(`mod.reason.${reason}`));
  if (reports) grounds.push(t("mod.reports", { count: reports }));
  const dismiss = () => act("dismiss", player, { room: game?.room }).then(again);
  return row(
    [
      subjectName(player),
      h("span", null, caseSubject(questioned)),
      h("span", { class: "muted small" }, [...grounds, formatTime(at)].join(" · ")),
    ],
    [
      game
        ? smallButton("mod.timing", () => showTiming(player.name, game))
        : renameButton(player, again),
      game?.day && strikeButton(player, game.day, again),
      banButton(player, again),
      smallButton("mod.dismiss", dismiss),
    ],
  );
}

/** @param {LoggedAction} logged @param {() => unknown} again */
function actionRow({ at, by, action, player, day, name, was, undoable }, again) {
  const detail = day ? formatDay(day) : name && `${was} → ${name}`;
  const undo = () => player && act(`un${action}`, player, { day }).then(again);
  return row(
    [
      player ? subjectName(player) : h("b", { class: "muted" }, t("mod.gone")),
      h("span", null, t(`mod.did.${action}`), detail && [": ", h("bdi", null, detail)]),
      h(
        "span",
        { class: "muted small" },
        h("bdi", null, by ? nameOf(by) : t("mod.host")),
        ` · ${formatTime(at)}`,
      ),
    ],
    [undoable && smallButton("mod.undo", undo)],
  );
}

export const showQueue = paged("cases", caseRow);
export const showLog = paged("actions", actionRow);

/** The newest names, until something is searched for. @param {HTMLElement} panel @param {AbortSignal} signal */
export async function showPlayers(panel, signal) {
  const input = h("input", { type: "search", autocomplete: "off" });
  const button = h("button", { class: "button" }, t("mod.search"));
  const form = h("form", { class: "joined" }, field(t("mod.searchFor"), input), button);
  const found = h("div", { class: "stack" });
  /** @param {string} text */
  const search = async (text) => {
    /** @type {{players: Subject[], complete: boolean}} */
    const answer = await api(`/moderation/players?q=${encodeURIComponent(text)}`, { signal });
    const again = () => search(text);
    const rows = answer.players.map((player) =>
      row(
        [subjectName(player), subjectFacts(player)],
        [
          renameButton(player, again),
          player.locked && smallButton("mod.unlock", () => act("unlock", player).then(again)),
          strikeDayButton(player),
          banButton(player, again),
        ],
      ),
    );
    fill(
      found,
      h("h2", null, t(text ? "mod.found" : "mod.newest")),
      list(rows, t("mod.empty.players")),
      !answer.complete && h("p", { class: "muted small" }, t("mod.incomplete")),
    );
  };
  onSubmit(form, button, () => search(input.value.trim()));
  await search("");
  fill(panel, form, found);
}
