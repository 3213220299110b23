/** Lights the cards that the player is looking for. */

import { useSignal } from "@preact/signals";

import { cardName, placeName, shortCardName, suitSign } from "../board/art.js";
import { t } from "../i18n/language.js";
import { HOME, nextForHomes, placeOf } from "../rules/board.js";
import { RANKS, SUITS } from "../rules/cards.js";
import { useLifetime } from "../state/lifetime.js";
import { Button } from "../ui/buttons.js";
import { Dialog, showDialog } from "../ui/dialog.js";
import { Choice } from "../ui/fields.js";
import type { Hand } from "./hand.js";

/** The cards stay lit until the next move. */
function find({ seat, view, voice }: Hand, cards: string[]) {
  const { board } = seat.game;
  const inPlay = cards.filter((card) => placeOf(board, card) !== HOME);
  view.mark("found", inPlay);
  const signs = (inPlay.length ? inPlay : cards).map(shortCardName).join(" ");
  voice.say(t(inPlay.length ? "find.lit" : "find.home", { cards: signs }));
  voice.announce(
    cards.map((card) => `${cardName(card)}: ${placeName(placeOf(board, card))}`).join(". "),
  );
}

export function findNextForHomes(hand: Hand) {
  find(hand, nextForHomes(hand.seat.game.board));
}

/** A rank is chosen by its button or its key. */
function Finder({ hand, close }: { hand: Hand; close: () => void }) {
  const suits = useSignal<string>(SUITS);
  const show = (cards: string[]) => {
    close();
    find(hand, cards);
  };
  const pick = (rank: string) => show([...suits.value].map((suit) => rank + suit));
  useLifetime((signal) => {
    const press = (event: KeyboardEvent) => {
      const symbol = /^(?:Key|Digit|Numpad)(.)$/.exec(event.code)?.[1];
      const rank = symbol === "1" || symbol === "0" ? "T" : symbol;
      if (!rank || !RANKS.includes(rank) || event.ctrlKey || event.metaKey) return;
      // The table would take the same key as the start of a move.
      event.stopPropagation();
      pick(rank);
    };
    addEventListener("keydown", press, { signal, capture: true });
  }, []);
  const signs = [...SUITS].map((suit) => [suit, suitSign(suit)] as const);
  return (
    <Dialog title={t("find.title")} onClose={close}>
      <Choice
        legend={t("find.suit")}
        name="suit"
        options={[[SUITS, t("find.anySuit")], ...signs]}
        onChange={(chosen) => (suits.value = chosen)}
      />
      <div class="ranks">
        {[...RANKS].map((rank) => (
          <Button onClick={() => pick(rank)}>{rank === "T" ? 10 : rank}</Button>
        ))}
      </div>
      <Button onClick={() => show(nextForHomes(hand.seat.game.board))}>{t("find.next")}</Button>
    </Dialog>
  );
}

export function openFinder(hand: Hand) {
  void showDialog((close) => <Finder hand={hand} close={close} />);
}
