/** The lines of an event's standings or of a club's table, in words. */

import { formatClock, t } from "../i18n/language.js";
import { nameInText } from "../ui/player.js";
import { formatPoints } from "./course.js";
import { type Line, tieBreakOf } from "./order.js";

/** Such as "2 wins in 3:10". It is empty unless a line with the same points has another rank. */
export function tieBreakInWords(line: Line, lines: Line[]) {
  const tieBreak = tieBreakOf(line, lines);
  if (!tieBreak) return "";
  const wins = t("event.winCount", { count: line.wins });
  if (tieBreak === "wins") return wins;
  const milliseconds = Math.round(Number(line.win_time) * 1000);
  const fraction = milliseconds % 1000;
  const exact = `${formatClock(milliseconds - fraction)}.${String(fraction).padStart(3, "0")}`;
  return t("event.winsIn", { wins, time: tieBreak === "time" ? formatClock(milliseconds) : exact });
}

/** Some of a table's lines for a chat, and how many more come after them. */
export function linesForChat(lines: (Line & { player: Player; kind?: SeatKind })[], more: number) {
  const written = lines.map((line) => {
    const name = nameInText(line.player) + (line.kind === "bot" ? ` (${t("kind.bot")})` : "");
    const tieBreak = tieBreakInWords(line, lines);
    return `${line.rank}. ${name} — ${formatPoints(line.points)}${tieBreak && ` (${tieBreak})`}`;
  });
  return more > 0 ? [...written, t("event.andMore", { more })] : written;
}

/** Such as "Ann, Bo and 3 more". */
export function namesInWords(players: Player[], total = players.length, most = 3) {
  const names = players.slice(0, most).map(nameInText).join(", ");
  const more = total - Math.min(most, players.length);
  return more > 0 ? `${names} ${t("event.andMore", { more })}` : names;
}
