/** The first three places of an ended event. Its steps are styled in room/room.css. */

import { t } from "../i18n/language.js";
import { useAnswer } from "../state/answers.js";
import type { EventView } from "../state/event.js";
import { PlayerName } from "../ui/player.js";
import { formatPoints } from "./course.js";
import { tieBreakInWords } from "./lines.js";
import { podiumSteps } from "./order.js";

const MOST_LINES = 200;
const NAMES_A_STEP = 10;

export function EventPodium({ view: { event, digest } }: { view: EventView }) {
  const top = (event.phase === "ended" && digest?.top) || [];
  // The digest has ten lines, and more than ten may share the first places.
  const mayGoOn = podiumSteps(top).flat().length === top.length && top.length > 0;
  const wanted = mayGoOn && top.length < digest!.total && { event: event.event, limit: MOST_LINES };
  const lines = useAnswer("GET /events/{event}/standings", wanted || null).value?.entries ?? top;
  const steps = podiumSteps(lines);
  if (!steps.length) return null;
  return (
    <section class="panel event-podium">
      <ol class="podium">
        {steps.map((step, index) => {
          const { rank, points } = step[0];
          return (
            <li key={rank} class={`series-${index}`} data-rank={rank}>
              <div class="podium-who">
                {step.slice(0, NAMES_A_STEP).map(({ player, kind }) => (
                  <span key={player.id} class="podium-name">
                    <PlayerName player={player} kind={kind} />
                  </span>
                ))}
                {step.length > NAMES_A_STEP &&
                  t("event.andMore", { more: step.length - NAMES_A_STEP })}
                <span class="muted small">
                  {t("event.points", { points: formatPoints(points) })}
                </span>
                <span class="muted small">{tieBreakInWords(step[0], lines)}</span>
              </div>
              <div class="podium-step" role="img" aria-label={t("seat.place", { place: rank })}>
                {rank}
              </div>
            </li>
          );
        })}
      </ol>
    </section>
  );
}
