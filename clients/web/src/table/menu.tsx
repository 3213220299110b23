/** The table's menu: other games, and what has no button of its own. */

import { navigate } from "../app/navigation.js";
import { t } from "../i18n/language.js";
import { DealForm, type GameFields } from "../room/deal-fields.js";
import { addressOfNew, newDeal, sameDeal } from "../room/start.js";
import { MAX_DEAL } from "../rules/cards.js";
import { Button } from "../ui/buttons.js";
import { confirmed, Dialog, showDialog } from "../ui/dialog.js";
import type { IconName } from "../ui/icon.js";
import type { TableFeed } from "./feed.js";
import { openFinder } from "./finder.js";
import type { Hand } from "./hand.js";
import { showKeys } from "./key-list.js";

const nextNumber = ({ deal }: Room) => (Number(deal) % MAX_DEAL) + 1;

/** A race, an event and a ranked attempt in play are left only by resigning. */
export function offersOtherGames({ room, seat }: TableFeed, hand: Hand) {
  const solo = room.purpose === "solo" || room.purpose === "practice";
  return solo && room.deal !== null && !(seat?.ranked && hand.playing);
}

/** Go to a new game. One still in play is resigned, once the new one is sure. */
async function leaveFor(feed: TableFeed, hand: Hand, fields: GameFields) {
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

/** What the menu and the keys can do about other games. */
export function gameActions(feed: TableFeed, hand: Hand) {
  const { room } = feed;
  const { variant } = room;
  const go = (fields: GameFields) => leaveFor(feed, hand, fields);
  return {
    fresh: () => go(newDeal(room)),
    restart: () => go(sameDeal(room)),
    next: () => go({ mode: "solo", variant, deal: nextNumber(room) }),
    pick: () =>
      void showDialog((close) => (
        <Dialog title={t("menu.pick")} onClose={close}>
          <DealForm action={t("menu.deal")} variant={variant} autofocus onDeal={go} />
        </Dialog>
      )),
  };
}

export function openMenu(feed: TableFeed, hand: Hand) {
  const { fresh, restart, next, pick } = gameActions(feed, hand);
  void showDialog((close) => {
    const item = (icon: IconName, words: string, work: () => unknown, key: string) => (
      <Button icon={icon} onClick={() => (close(), work())}>
        {words}
        <kbd aria-hidden>{key}</kbd>
      </Button>
    );
    return (
      <Dialog title={t("table.menu")} onClose={close}>
        <div class="table-menu">
          {offersOtherGames(feed, hand) && [
            item("cards", t("result.newDeal"), fresh, "F2"),
            item("again", t("menu.restart"), restart, "F4"),
            item("next", t("menu.next", { deal: nextNumber(feed.room) }), next, "n"),
            item("pencil", t("menu.pick"), pick, "F3"),
          ]}
          {hand.playing && item("search", t("find.title"), () => openFinder(hand), "/")}
          {item("help", t("keys.title"), showKeys, "?")}
        </div>
      </Dialog>
    );
  });
}
