/** One game's commands as a list that follows the playback. */

import { useLayoutEffect, useRef } from "preact/hooks";

import { t } from "../i18n/language.js";
import type { Playback } from "../viewer/playback.js";

export function MoveList({ playback }: { playback: Playback }) {
  const { index, recording } = playback;
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const list = element.current;
    if (!list) return;
    const current = list.children[index - 1] as HTMLElement | undefined;
    // scrollIntoView would move the page too, away from the board.
    const top = current?.offsetTop ?? 0;
    const bottom = top + (current?.offsetHeight ?? 0);
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, bottom - list.clientHeight));
  }, [index]);
  if (!recording.moments.length) return null;
  // The list is one tab stop, in which the playback's own keys move.
  return (
    <section class="panel move-list">
      <div ref={element} class="commands" role="group" tabIndex={0} aria-label={t("stat.moves")}>
        {recording.moments.map(({ seat, seq }) => (
          <button
            key={seq}
            type="button"
            tabIndex={-1}
            aria-current={seq === index ? "step" : undefined}
            onClick={() => playback.seek(seq)}
          >
            <small>{seq}</small> {recording.seats[seat]?.frames[seq].command}
          </button>
        ))}
      </div>
    </section>
  );
}
