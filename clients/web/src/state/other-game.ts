/** A second game, to put beside a first on the same deal. */

import { useMemo } from "preact/hooks";

import { t } from "../i18n/language.js";
import { RequestError } from "../net/errors.js";
import { Game } from "../rules/game.js";
import { countdownOf } from "../viewer/evaluation.js";
import { hasEnded, record, Recording, type Track, trackOf } from "../viewer/recording.js";
import { type Outcome, useAnswer } from "./answers.js";
import { useFindings } from "./findings.js";
import { useSearch } from "./search.js";

export interface OtherGame {
  track: Track;
  /** Whether its moves have real times. */
  isTimed: boolean;
}

/** `name` is `ROOM:SEAT`, or `par` for the solver's line. With null, nothing is asked. */
export function useOtherGame(room: Room, name: string | null): Outcome<OtherGame> {
  const isPar = name === "par";
  const [id, seat = "0"] = isPar || !name ? [] : name.split(":");
  const par = useSearch("GET /rooms/{room}/par", isPar ? { room: room.room } : null);
  const answer = useAnswer("GET /rooms/{room}", id ? { room: id } : null);
  const findings = useFindings(answer.value ? id : null)[Number(seat)];

  const found = useMemo((): Outcome<OtherGame> => {
    if (par.value?.state === "done") {
      const { commands, verdict } = par.value;
      if (!commands) return { error: new RequestError("compare", "", verdict) };
      const frames = record(Game.dealt(room.deal!, room.variant), commands);
      const track = Recording.ofLine(t("replay.par"), frames).seats[0]!;
      return {
        value: { track: { ...track, findings: countdownOf(commands.length) }, isTimed: false },
      };
    }
    const other = answer.value;
    if (!other) return { error: answer.error ?? par.error };
    const played = other.seats[Number(seat)];
    if (!played) return { error: new RequestError("not_found") };
    const track = hasEnded(played) && trackOf(other, played);
    if (!track) {
      return { error: new RequestError(other.hidden === "daily" ? "daily_deal" : "not_ended") };
    }
    if (other.deal !== room.deal || other.variant !== room.variant) {
      return { error: new RequestError("compare", "", "other_deal") };
    }
    return { value: { track: { ...track, findings: findings ?? [] }, isTimed: isTimed(other) } };
  }, [par.value, par.error, answer.value, answer.error, findings, t("replay.par")]);
  return found;
}

/** Whether a room's moves have the times at which they were played. */
export const isTimed = (room: Room) => !room.options.untimed && room.purpose !== "practice";
