/** The chart beside a podium. */

import { useLayoutEffect, useMemo, useRef } from "preact/hooks";

import { t } from "../i18n/language.js";
import { useAnswer } from "../state/answers.js";
import { ProgressChart } from "../viewer/progress-chart.js";
import { Recording } from "../viewer/recording.js";

/** The room's moves are fetched again whenever `version` changes. */
export function RaceChart({ room, version }: { room: string; version: string }) {
  const { value, reload } = useAnswer("GET /rooms/{room}", { room });
  const fetched = useRef(version);
  useLayoutEffect(() => {
    if (fetched.current !== version) reload();
    fetched.current = version;
  }, [version]);
  const recording = useMemo(() => value && Recording.ofRoom(value), [value]);
  if (!recording?.size) return null;
  return (
    <div class="podium-chart">
      <h3 class="muted small">{t("replay.chart")}</h3>
      <ProgressChart recording={recording} />
    </div>
  );
}
