/** How a questioned game was played: the pause before each move, and the way to its replay. */

import { locale, t } from "../i18n/language.js";
import { api } from "../old/api.js";
import { socket } from "../net/socket.js";
import { LineChart } from "../old/chart.js";
import { confirmed, openDialog } from "../old/dialog.js";
import { h } from "../old/dom.js";
import { figure } from "../old/figures.js";
import { toast } from "../old/toast.js";

/** @param {number} count */
export function formatSeconds(count) {
  return count.toLocaleString(locale(), {
    style: "unit",
    unit: "second",
    unitDisplay: "narrow",
    maximumFractionDigits: 2,
  });
}

/** A moderator sees a room as any player does, so today's boards cost their attempt. @param {string} id @returns {Promise<Room | null>} */
async function look(id) {
  const room = await api(`/rooms/${id}`);
  if (room.hidden !== "daily") return room;
  if (!(await confirmed(t("mod.revealAsk"), t("mod.revealText"), t("mod.reveal")))) return null;
  await socket.request({ t: "watch", room: id, reveal: true });
  socket.send({ t: "leave", room: id });
  return api(`/rooms/${id}`);
}

/** @param {string} name @param {QuestionedGame} game */
export async function showTiming(name, game) {
  const room = await look(game.room);
  if (!room) return;
  const { times, tally } = room.seats[game.seat];
  if (!times?.length || !tally) return toast(t("mod.noMoves"));
  const start = room.starts_at ?? times[0];
  const pauses = times.slice(1).map((time, index) => time - times[index]);
  const median = [...pauses].sort((a, b) => a - b)[pauses.length >> 1] ?? 0;
  /** @type {[number, number][]} */
  const points = pauses.map((pause, index) => [index + 2, pause]);
  const chart = new LineChart({
    label: t("mod.pauses"),
    series: [{ points, filled: true }],
    yRange: [0, Math.max(1000, ...pauses)],
  });
  const replay = `/replay/${game.room}?seat=${game.seat}`;
  openDialog(
    t("mod.timingOf", { name }),
    h(
      "dl",
      { class: "figures" },
      figure(t("stat.moves"), tally.moves),
      figure(t("mod.beforeFirst"), formatSeconds((times[0] - start) / 1000)),
      figure(t("mod.firstToLast"), formatSeconds((times[times.length - 1] - times[0]) / 1000)),
      figure(t("mod.medianPause"), formatSeconds(median / 1000)),
    ),
    h("h3", null, t("mod.pauses")),
    chart.element,
    h("p", { class: "muted small" }, t("mod.timingNote")),
    h("a", { class: "button primary", href: replay }, t("mod.replay")),
  );
}
