/** The solver's findings in words. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { formatClock, t } from "../i18n/language.js";
import type { Finding } from "../protocol/index.js";
import { nameInText } from "../ui/player.js";
import type { Remark } from "./evaluation.js";
import { shortMove } from "./narration.js";
import type { Recording } from "./recording.js";

const LINGER_MILLISECONDS = 700;

/** "about 24 moves to go", or "lost: 3 undos back". */
export function findingInWords({ verdict, to_go, undos }: Finding) {
  if (to_go !== null) return t("analysis.toGo", { count: to_go });
  return undos ? t("analysis.lostUndos", { count: undos }) : t(`analysis.${verdict}`);
}

/**
 * A live move's finding comes a moment after the move. So that the words do not blink, each seat's
 * last finding stays for that moment, and for no longer.
 */
export function useSteady(findings: (Finding | null | undefined)[], isLive: boolean) {
  const last = useRef<{ finding?: Finding | null; until: number }[]>([]);
  const [, redraw] = useState(0);
  const now = performance.now();
  last.current = findings.map((finding, seat) => {
    const kept = last.current[seat];
    if (finding || !isLive || !kept?.finding || kept.until <= now) {
      return { finding, until: Infinity };
    }
    return { finding: kept.finding, until: Math.min(kept.until, now + LINGER_MILLISECONDS) };
  });
  const next = Math.min(...last.current.map(({ until }) => until));
  useLayoutEffect(() => {
    if (next === Infinity) return;
    const timer = setTimeout(() => redraw(next), next - now + 1);
    return () => clearTimeout(timer);
  }, [next]);
  return last.current.map(({ finding }) => finding);
}

/** The latest move that was worth a remark, with its time. The line keeps its room while empty. */
export function Commentary({ recording, remark }: { recording: Recording; remark?: Remark }) {
  const move = remark && recording.moveOf(remark.seat, remark.seq);
  return (
    <p class="commentary" data-remark={remark?.kind} aria-live="polite">
      {move && (
        <>
          <b>{recording.isByMove ? t("review.move", { seq: move.seq }) : formatClock(move.at)}</b>{" "}
          {t(`analysis.${remark.kind}`, {
            name: nameInText(move.player),
            move: shortMove(move),
            count: remark.cost,
          })}
        </>
      )}
    </p>
  );
}
