/** Moves and boards in words: short for the eye, and spelt out for a screen reader. */

import { cardName, placeName, shortCardName } from "../board/art.js";
import { t } from "../i18n/language.js";
import { cardsHome, HOME, pileAt, placesOf } from "../rules/board.js";
import type { Move } from "./recording.js";

const isWord = ({ command }: Move) => ["undo", "finish", "resign"].includes(command ?? "");

function ends({ before, steps: [[card, target]] }: Move, name: (card: string) => string) {
  const base = target !== HOME && pileAt(before, target).at(-1);
  return { card: name(card), target: base ? name(base) : placeName(target) };
}

/** "six of spades to cell a". */
export function spokenMove(move: Move) {
  return isWord(move) ? t(`playback.${move.command}`) : t("playback.move", ends(move, cardName));
}

/** "6♠ → cell a". */
export function shortMove(move: Move) {
  if (isWord(move)) return spokenMove(move);
  const { card, target } = ends(move, shortCardName);
  return `${card} → ${target}`;
}

/** The short form, which a screen reader hears spelt out. */
export function MoveLabel({ move }: { move: Move | null }) {
  if (!move || isWord(move)) return <>{move && spokenMove(move)}</>;
  return (
    <>
      <span aria-hidden>{shortMove(move)}</span>
      <span class="unseen">{spokenMove(move)}</span>
    </>
  );
}

/** A drawn board is one picture to a screen reader, so this lists its cards. */
export function BoardInWords({ board, label }: { board: Board; label: string }) {
  const cardsAt = (place: string) => pileAt(board, place).map(cardName).join(", ");
  return (
    <ul aria-label={label}>
      {placesOf(board).map((place) => (
        <li key={place}>{`${placeName(place)}: ${cardsAt(place) || t("place.empty")}`}</li>
      ))}
      <li>{t("cardsHome", { count: cardsHome(board) })}</li>
    </ul>
  );
}
