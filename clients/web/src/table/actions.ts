/** What the table's buttons and its keys can do. */

import { signal } from "@preact/signals";

import { explain, t } from "../i18n/language.js";
import { isAbort } from "../net/errors.js";
import { confirmed } from "../ui/dialog.js";
import { toast } from "../ui/toast.js";
import type { TableFeed } from "./feed.js";
import { findNextForHomes, openFinder } from "./finder.js";
import type { Hand } from "./hand.js";
import { showHint } from "./hint.js";
import { gameActions, offersOtherGames, openMenu } from "./menu.js";

export type Actions = ReturnType<typeof actionsOf>["run"];

/** `busy` names the buttons whose work is under way. A second press of one of those is ignored. */
export function actionsOf(feed: TableFeed, hand: Hand) {
  const busy = signal<string[]>([]);
  async function whileBusy(button: string, work: () => unknown) {
    if (busy.peek().includes(button)) return;
    busy.value = [...busy.peek(), button];
    try {
      await work();
    } catch (error) {
      if (!isAbort(error)) toast(explain(error));
    } finally {
      busy.value = busy.peek().filter((each) => each !== button);
    }
  }

  const { seat } = hand;
  const games = gameActions(feed, hand);
  const otherGame = (work: () => unknown) => () => {
    if (offersOtherGames(feed, hand)) void whileBusy("menu", work);
  };
  // The guided game has no deal, and its coach gives the hints.
  const guided = feed.room.deal === null;
  const undo = () => hand.command("undo");
  const run = {
    undo() {
      if (seat.game.history.length || seat.prediction.knowsPast) undo();
      else void whileBusy("undo", () => seat.learnPast().then(undo));
    },
    redo() {
      const { redo } = seat.prediction;
      if (redo) hand.command(redo);
      else hand.voice.refuse({ reason: "nothing_to_redo" });
    },
    hint: () => guided || void whileBusy("hint", () => showHint(feed, hand)),
    finish: () => hand.command("finish"),
    async resign() {
      if (guided) return;
      const text = t(feed.seat?.ranked ? "table.resignRanked" : "table.resignText");
      if (await confirmed(t("table.resignAsk"), text, t("table.resign"))) hand.command("resign");
    },
    menu: () => openMenu(feed, hand),
    find: () => openFinder(hand),
    homes: () => findNextForHomes(hand),
    fresh: otherGame(games.fresh),
    restart: otherGame(games.restart),
    next: otherGame(games.next),
    pick: otherGame(games.pick),
  };
  return { run, busy };
}
