import { fetchMe } from "../old/api.js";
import { enterNewRoom } from "../room/enter.js";

/** Starts or resumes the day's attempt. `?results` and `?day=` only look, as does a player who has had theirs. @param {PageContext} context */
export default async function dailyPage(context) {
  const { query, signal } = context;
  const me = await fetchMe(signal);
  const looking = query.has("results") || query.has("day");
  const spent = me?.today.state === "ended" || me?.today.state === "forfeited";
  if (!looking && !spent) return enterNewRoom(context, { mode: "solo", deal: "daily" });
  const { showResults } = await import("../daily/results.js");
  await showResults(context, me);
}
