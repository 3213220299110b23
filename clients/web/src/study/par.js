/** The solver's best line for a room's deal. */

import { explain, t } from "../i18n/language.js";
import { fill, h } from "../old/dom.js";
import { searched } from "./search.js";

/** @param {string} room @param {AbortSignal} signal @returns {Promise<Par>} */
export const fetchPar = (room, signal) => searched(`/rooms/${room}/par`, signal);

/** A line of text that fills itself in. @param {string} room @param {AbortSignal} signal */
export function parLine(room, signal) {
  const line = h("p", { class: "par small muted" }, t("replay.par.working"));
  fetchPar(room, signal).then(
    ({ verdict, commands, score }) => {
      if (!commands) return fill(line, t(`replay.par.${verdict ?? "unknown"}`));
      const moves = t("moves", { count: commands.length });
      const points = t("points", { count: score ?? 0 });
      const link = h("a", { href: `/replay/${room}?par` }, t("replay.par.watch"));
      fill(line, t("replay.par.line", { moves, points }), " ", link);
    },
    (error) => signal.aborted || fill(line, explain(error)),
  );
  return line;
}
