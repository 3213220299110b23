/** The table's menu: other games, and what has no button of its own. */

import { navigate } from "../old/router.js";
import { t } from "../i18n/language.js";
import { difficultyField, form, numberField, variantField } from "../room/deal-form.js";
import { addressOfNew } from "../room/start.js";
import { dealNumber, MAX_DEAL } from "../rules/cards.js";
import { actionButton } from "../old/buttons.js";
import { confirmed, openDialog } from "../old/dialog.js";
import { h } from "../old/dom.js";
import { icon } from "../old/icons.js";
import { openFinder } from "./finder.js";
import { showKeys } from "./keyboard.js";

/** @typedef {import("./hand.js").Hand} Hand */

/** A race, an event and a ranked attempt in play are left only by resigning. @param {TableFeed} feed @param {Hand} hand */
export function offersOtherGames({ room, seat }, hand) {
  const solo = room.purpose === "solo" || room.purpose === "practice";
  return solo && room.deal !== null && !(seat?.ranked && hand.playing);
}

/** The fields of `create` for a game like this one, on another deal. @param {Room} room */
export function newDeal({ variant, options }) {
  return { mode: "solo", variant, difficulty: options.difficulty ?? undefined };
}

/** Go to a new game. One still in play is resigned, once the new one is sure. @param {TableFeed} feed @param {Hand} hand @param {Record<string, any>} fields */
export async function leaveFor(feed, hand, fields) {
  const { prediction } = hand.seat;
  const started = prediction.seq > prediction.start;
  if (hand.playing && started) {
    const text = t(feed.room.purpose === "practice" ? "menu.abandonPractice" : "menu.abandonText");
    if (!(await confirmed(t("menu.abandonAsk"), text, t("menu.abandon")))) return;
  }
  const address = await addressOfNew(fields);
  if (hand.playing && (started || !feed.local)) hand.command("resign");
  navigate(address);
}

/** @param {TableFeed} feed @param {Hand} hand */
function openDealPicker(feed, hand) {
  /** @param {Record<string, string>} values */
  const deal = ({ variant, number, difficulty }) => {
    const drawn = { difficulty: difficulty || undefined };
    const choice = number.trim() ? { deal: dealNumber(number) } : drawn;
    return leaveFor(feed, hand, { mode: "solo", variant, ...choice });
  };
  const number = numberField({ placeholder: t("menu.anyNumber") });
  const variant = variantField();
  /** @type {HTMLSelectElement} */ (variant.querySelector("select")).value = feed.room.variant;
  const fields = h("div", { class: "fields" }, number, variant);
  openDialog(t("menu.pick"), form(deal, t("menu.deal"), fields, difficultyField()));
  number.querySelector("input")?.focus();
}

/** What the menu and the keys can do about other games. @param {TableFeed} feed @param {Hand} hand */
export function gameActions(feed, hand) {
  const { variant } = feed.room;
  const deal = Number(feed.room.deal);
  return {
    fresh: () => leaveFor(feed, hand, newDeal(feed.room)),
    restart: () => leaveFor(feed, hand, { mode: "solo", variant, deal }),
    next: () => leaveFor(feed, hand, { mode: "solo", variant, deal: (deal % MAX_DEAL) + 1 }),
    pick: () => openDealPicker(feed, hand),
  };
}

/** @param {TableFeed} feed @param {Hand} hand */
export function openMenu(feed, hand) {
  /** @param {import("../old/icons.js").IconName} picture @param {string} words @param {() => unknown} work @param {string} [key] */
  const item = (picture, words, work, key) => {
    const act = () => {
      dialog.close();
      return work();
    };
    const shortcut = key && h("kbd", { "aria-hidden": true }, key);
    return actionButton({}, act, icon(picture), words, shortcut);
  };
  const { fresh, restart, next, pick } = gameActions(feed, hand);
  const deal = (Number(feed.room.deal) % MAX_DEAL) + 1;
  const items = [
    offersOtherGames(feed, hand) && [
      item("cards", t("result.newDeal"), fresh, "F2"),
      item("again", t("menu.restart"), restart, "F4"),
      item("next", t("menu.next", { deal }), next, "n"),
      item("pencil", t("menu.pick"), pick, "F3"),
    ],
    hand.playing && item("search", t("find.title"), () => openFinder(hand), "/"),
    item("help", t("keys.title"), showKeys, "?"),
  ];
  const dialog = openDialog(t("table.menu"), h("div", { class: "table-menu" }, items));
}
