/** The solver's best line for a room's deal, in one line of text. */

import { explain, t } from "../i18n/language.js";
import { useSearch } from "../state/search.js";

export function ParLine({ room }: { room: string }) {
  const { value: par, error } = useSearch("GET /rooms/{room}/par", { room });
  if (!par?.commands) {
    const state = par?.state === "done" ? (par.verdict ?? "unknown") : "working";
    return <p class="par small muted">{error ? explain(error) : t(`replay.par.${state}`)}</p>;
  }
  const moves = t("moves", { count: par.commands.length });
  const points = t("points", { count: par.score ?? 0 });
  return (
    <p class="par small muted">
      {t("replay.par.line", { moves, points })}{" "}
      <a href={`/replay/${room}?par`}>{t("replay.par.watch")}</a>
    </p>
  );
}
