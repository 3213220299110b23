/** Where a race was decided: the lead, the longest thinks and the time lost to undone moves. */

import { useMemo } from "preact/hooks";

import { formatClock, t } from "../i18n/language.js";
import { useFindings } from "../state/findings.js";
import { useOtherGame } from "../state/other-game.js";
import { nameInText } from "../ui/player.js";
import { Curves, curvesTitle } from "../viewer/curves.js";
import { detours, lastLead, longestThinks } from "../viewer/evaluation.js";
import { hasEnded, Recording, type Track, trackOf } from "../viewer/recording.js";
import type { Reviewer } from "./reviewer.js";

const THINKS_SHOWN = 3;
const SHORTEST_MILLISECONDS = 1000;

/** The seat that mattered most to this one: the winner, or to the winner the runner-up. */
function rivalOf({ mode, seats }: Room, seat: number) {
  const others = [...seats.keys()].filter((index) => index !== seat && seats[index].commands);
  const placeOf = (index: number) => seats[index].place ?? seats.length + 1;
  return mode === "race"
    ? others.sort((one, other) => placeOf(one) - placeOf(other))[0]
    : undefined;
}

interface Props {
  room: Room;
  seat: number;
  /** A rival's game in another room, as `ROOM:SEAT`. */
  versus: string | null;
  reviewer: Reviewer;
}

const totalOf = (track: Track) => detours(track).reduce((sum, { time }) => sum + time, 0);

/** It draws nothing for a game that had no rival. */
export function WhereDecided({ room, seat, versus, reviewer }: Props) {
  const index = rivalOf(room, seat);
  const other = useOtherGame(room, versus === "par" ? null : versus).value;
  const found = useFindings(index !== undefined || other ? room.room : null);
  const tracks = useMemo(() => room.seats.map((each) => trackOf(room, each)), [room]);
  const beside = index === undefined ? null : tracks[index];
  const rival = other?.track ?? (beside && { ...beside, findings: found[index!] ?? [] });
  const own = { ...tracks[seat]!, findings: found[seat] ?? [] };
  const recording = useMemo(() => new Recording([own, rival]), [found, other]);
  if (!rival) return null;

  const goToTime = (time: number) =>
    reviewer.goTo(own.frames.findLastIndex(({ at }) => at <= time));
  const isComplete = [own, rival].every(({ frames, findings }) => findings?.[frames.length - 1]);
  // While the rival plays on, the lead can still change, unless this game has won.
  const isOver = hasEnded(rival.frames.at(-1)) || own.frames.at(-1)!.tally.status === "won";
  const lead = isComplete && isOver ? lastLead(recording) : null;
  const thinks = longestThinks(own, THINKS_SHOWN).filter(
    ({ time }) => time >= SHORTEST_MILLISECONDS,
  );
  const longestDetour = detours(own).sort((one, other) => other.time - one.time)[0];
  const row = (name: string, time: number, words: string, go: () => void) => (
    <li key={`${name} ${words}`}>
      <button type="button" data-mark={name} onClick={go}>
        <b>{name === "lead" ? t("decisive.at", { time: formatClock(time) }) : formatClock(time)}</b>
        <span class="grow">{words}</span>
      </button>
    </li>
  );
  return (
    <section class="panel where-decided">
      <h2>{t("decisive.title")}</h2>
      <div class="findings">
        <ul class="mistakes">
          {lead &&
            row(
              "lead",
              lead.at,
              t(lead.wasTaken ? "decisive.leadTaken" : "decisive.leadHeld", {
                name: nameInText(recording.seats[lead.seat]!.player),
              }),
              () => goToTime(lead.at),
            )}
          {totalOf(own) >= SHORTEST_MILLISECONDS &&
            row(
              "undone",
              totalOf(own),
              t("decisive.undone", {
                name: nameInText(rival.player),
                time: formatClock(totalOf(rival)),
              }),
              () => reviewer.goTo(longestDetour.seq - 1),
            )}
          {thinks.map(({ seq, time }) =>
            row("think", time, t("decisive.think", { seq }), () => reviewer.goTo(seq - 1)),
          )}
        </ul>
        <h3 class="muted small">{curvesTitle(recording)}</h3>
        <Curves recording={recording} cursor={own.frames[reviewer.seq].at} onPick={goToTime} />
      </div>
    </section>
  );
}
