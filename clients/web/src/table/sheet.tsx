/** What marks a game's end. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import { reducedMotion } from "../app/settings.js";
import { SuitMark } from "../board/pictures.js";
import { t } from "../i18n/language.js";
import { SUITS } from "../rules/cards.js";

const CONFETTI = 36;

/** The card on which a result is written. */
export function Sheet(props: {
  heading: string;
  badge?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="result sheet panel stack" tabIndex={-1} aria-label={t("result.title")}>
      <div class="spread">
        <h2>{props.heading}</h2>
        {props.badge}
      </div>
      {props.children}
    </section>
  );
}

/** Suits that fall across the table, once. */
export function Celebration() {
  const [pieces] = useState(() =>
    Array.from({ length: CONFETTI }, () => ({
      "--across": Math.random(),
      "--late": Math.random(),
      "--turn": Math.random() - 0.5,
    })),
  );
  if (reducedMotion()) return null;
  return (
    <div class="celebration">
      {pieces.map((style, index) => (
        <span style={style}>
          <SuitMark suit={SUITS[index % 4]} />
        </span>
      ))}
    </div>
  );
}
