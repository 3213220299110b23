/** How a duel stands, in words. */

import { formatTime, t } from "../i18n/language.js";
import type { Duel } from "../protocol/index.js";
import { nameInText } from "../ui/player.js";

export const duelAddress = ({ duel }: Pick<Duel, "duel">) => `/duel/${duel}`;

export const ownSide = ({ players, you }: Duel) => (you === null ? undefined : players[you]);

/** Undefined for an onlooker, and while nobody has taken an open duel. */
export const rivalSide = ({ players, you }: Duel) => (you === null ? undefined : players[1 - you]);

export const hasEnded = ({ state }: Duel) => state !== "your_turn" && state !== "waiting";

export function winnerOf({ players }: Duel) {
  const first = players.filter(({ place }) => place === 1);
  return first.length === 1 ? first[0] : undefined;
}

export function headlineOf(duel: Duel) {
  const { state, you } = duel;
  if (state === "decided") {
    const winner = winnerOf(duel);
    if (!winner) return t("duel.draw");
    return winner === ownSide(duel)
      ? t("duel.won")
      : t("duel.wins", { name: nameInText(winner.player) });
  }
  if (hasEnded(duel)) return t(`duel.${state}`);
  if (you === null) return t("duel.undecided");
  if (state === "your_turn") return t("duel.yourTurn");
  const rival = rivalSide(duel);
  return rival ? t("duel.theirTurn", { name: nameInText(rival.player) }) : t("duel.open");
}

/** Who has until when, or why the duel counts for nothing. */
export function outlookOf(duel: Duel) {
  const { state, you, expires_at } = duel;
  if (hasEnded(duel)) return state === "decided" ? "" : t("duel.void");
  if (you === null) return t("duel.secret");
  const [own, rival] = [ownSide(duel), rivalSide(duel)];
  const name = rival ? nameInText(rival.player) : "";
  if (state === "your_turn" && own?.started) return t("duel.running");
  if (state === "waiting" && rival?.started) return t("duel.theyPlay", { name });
  if (expires_at === null) return "";
  const time = formatTime(expires_at, {
    day: "numeric",
    month: "short",
    hour: "numeric",
    minute: "2-digit",
  });
  if (state === "your_turn") return t("duel.youHave", { time });
  return rival ? t("duel.theyHave", { name, time }) : t("duel.anyoneHas", { time });
}
