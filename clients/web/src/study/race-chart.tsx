/** The chart beside a podium. */

import { useMemo } from "preact/hooks";

import { useAnswer } from "../state/answers.js";
import { useFindings } from "../state/findings.js";
import { useOnChange } from "../state/lifetime.js";
import { Curves, curvesTitle } from "../viewer/curves.js";
import { Recording } from "../viewer/recording.js";

/** The room's moves are fetched again whenever `version` changes. */
export function RaceChart({ room, version }: { room: string; version: string }) {
  const { value, reload } = useAnswer("GET /rooms/{room}", { room });
  useOnChange(reload, [version]);
  const findings = useFindings(room, version);
  const recording = useMemo(() => value && Recording.ofRoom(value), [value]);
  if (!recording?.size) return null;
  const analysed = recording.analysed(findings);
  return (
    <div class="podium-chart">
      <h3 class="muted small">{curvesTitle(analysed)}</h3>
      <Curves recording={analysed} />
    </div>
  );
}
