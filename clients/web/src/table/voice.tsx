/** What the table says: a line for everyone, and each move for a screen reader. */

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";

import { cardName, placeName, shortCardName } from "../board/art.js";
import { t } from "../i18n/language.js";
import { HOME } from "../rules/board.js";
import { sound } from "../ui/sound.js";

type Details = Record<string, string | number>;

const CARD_DETAILS = ["card", "base", "wanted"];

/** Words that show cards by their signs, and read them out by their names. */
export function withCards(key: string, details: Details) {
  const worded = (name: (card: string) => string) => {
    const cards = CARD_DETAILS.filter((detail) => detail in details);
    const names = cards.map((detail) => [detail, name(String(details[detail]))]);
    return t(key, { ...details, ...Object.fromEntries(names) });
  };
  const [seen, heard] = [worded(shortCardName), worded(cardName)];
  if (seen === heard) return seen;
  return (
    <>
      <span aria-hidden>{seen}</span>
      <span class="unseen">{heard}</span>
    </>
  );
}

/** Each saying has a key of its own, so that a screen reader repeats one that is said twice. */
let lastKey = 0;

export class Voice {
  readonly line = signal<{ key: number; words: ComponentChildren; tone: string } | null>(null);
  readonly heard = signal<{ key: number; text: string } | null>(null);

  say(words: ComponentChildren, tone: "plain" | "warning" = "plain") {
    this.line.value = words ? { key: ++lastKey, words, tone } : null;
  }

  refuse({ reason, details = {} }: { reason: string; details?: Details }) {
    this.say(withCards(`refusal.${reason}`, details), "warning");
    sound("refused");
  }

  announce(text: string) {
    this.heard.value = { key: ++lastKey, text };
  }

  announceMove(steps: Step[], command?: string) {
    const undone = command === "undo";
    const [card, place] = steps[undone ? steps.length - 1 : 0];
    const homed = steps.slice(1).filter(([, target]) => target === HOME);
    const sentences = [
      undone && t("said.undone"),
      t("said.moved", { card: cardName(card), place: placeName(place) }),
      homed.length && t("said.home", { cards: homed.map(([one]) => cardName(one)).join(", ") }),
    ];
    this.announce(sentences.filter(Boolean).join(" "));
  }
}

export function Speech({ voice }: { voice: Voice }) {
  const [line, heard] = [voice.line.value, voice.heard.value];
  return (
    <div class="table-voice">
      <div class="table-line" role="status">
        {line && (
          <p key={line.key} class={line.tone}>
            {line.words}
          </p>
        )}
      </div>
      <div class="unseen" aria-live="polite" data-announcer>
        {heard && <p key={heard.key}>{heard.text}</p>}
      </div>
    </div>
  );
}
