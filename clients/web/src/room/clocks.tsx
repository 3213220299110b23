/** Clocks that count down by the server's time, so that every screen shows the same second. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect } from "preact/hooks";

import { formatClock } from "../i18n/language.js";
import { useNow } from "../state/lifetime.js";
import { classes } from "../ui/classes.js";
import { sound } from "../ui/sound.js";
import { shownAt } from "./delay.js";

const HURRY_MILLISECONDS = 30_000;

/** What is left of a room's time limit. */
export function TimeLeft({ room }: { room: Room }) {
  const { ends_at, phase } = room;
  const now = shownAt(room, useNow(phase === "playing" ? 250 : null));
  const left = (ends_at ?? Infinity) - now;
  return (
    <span class={classes("clock", left < HURRY_MILLISECONDS && "hurry")} role="timer">
      {ends_at !== null && formatClock(left)}
    </span>
  );
}

/** The time until a moment. Inside a status, a screen reader does not read out each second. */
export function Until({ at, class: style = "clock" }: { at: number; class?: string }) {
  return (
    <span class={style} role="timer" aria-live="off">
      {formatClock(at - useNow(250))}
    </span>
  );
}

/** Says for whom the viewer waits, and for how long at most. */
export function Wait({ until, children }: { until?: number | null; children: ComponentChildren }) {
  return (
    <p class="waiting" role="status">
      <span>
        {children}
        {until && (
          <>
            {" "}
            <Until at={until} />
          </>
        )}
      </span>
    </p>
  );
}

/** 3, 2, 1. It stays at 1 until the cards come. */
export function Countdown({ to }: { to: number }) {
  const count = Math.min(3, Math.max(1, Math.ceil((to - useNow(40)) / 1000)));
  useLayoutEffect(() => sound("count"), [count]);
  return (
    <div class="countdown" role="timer" aria-live="assertive">
      <b key={count}>{count}</b>
    </div>
  );
}
