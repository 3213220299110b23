/** Bars and big numbers. */

import type { ComponentChildren } from "preact";

import { t } from "../i18n/language.js";

type Advance = Pick<Tally, "home" | "progress"> | null;

/** From 0 to 100. An older result has only its cards home to go by. */
export function progressOf(tally: Advance) {
  return tally?.progress ?? Math.floor(((tally?.home ?? 0) * 100) / 52);
}

/** How far a game has come, in the colour of its seat. */
export function ProgressBar({ tally, seat = 0 }: { tally: Advance; seat?: number }) {
  const progress = progressOf(tally);
  return (
    <span
      class={`bar series-${seat}`}
      role="img"
      aria-label={t("progress", { progress })}
      style={{ "--share": progress / 100 }}
    />
  );
}

/** A big number over its label, for a `dl`. */
export function Figure({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    <div class="figure">
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}
