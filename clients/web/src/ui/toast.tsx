/** A line that shows for a moment. */

import { signal } from "@preact/signals";

const TOAST_MILLISECONDS = 4000;

const latest = signal<{ key: number; text: string } | null>(null);
const diversions = new Set<(text: string) => boolean>();
let lastKey = 0;

/** A toast would cover a table's cards, so a table shows it. `show` returns whether it did. */
export function divertToasts(show: (text: string) => boolean, until: AbortSignal) {
  diversions.add(show);
  until.addEventListener("abort", () => diversions.delete(show));
}

export function toast(text: string, milliseconds = TOAST_MILLISECONDS) {
  if ([...diversions].some((show) => show(text))) return;
  const key = ++lastKey;
  latest.value = { key, text };
  setTimeout(() => key === lastKey && (latest.value = null), milliseconds);
}

export function Toasts() {
  const shown = latest.value;
  return (
    <div class="toasts" role="status">
      {shown && <p key={shown.key}>{shown.text}</p>}
    </div>
  );
}
