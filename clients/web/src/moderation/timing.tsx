/** How a questioned game was played: the pause before each move, and the way to its replay. */

import { locale, t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { socket } from "../net/socket.js";
import type { QuestionedGame } from "../protocol/index.js";
import { LinkButton } from "../ui/buttons.js";
import { LineChart } from "../ui/chart.js";
import { confirmed, Dialog, showDialog } from "../ui/dialog.js";
import { Figure } from "../ui/figures.js";
import { isolated } from "../ui/player.js";
import { toast } from "../ui/toast.js";

export function formatSeconds(count: number) {
  return count.toLocaleString(locale(), {
    style: "unit",
    unit: "second",
    unitDisplay: "narrow",
    maximumFractionDigits: 2,
  });
}

/** A moderator sees a room as any player does, so today's boards cost their attempt. */
async function look(id: string) {
  const read = () => api("GET /rooms/{room}", { params: { room: id } });
  const room = await read();
  if (room.hidden !== "daily") return room;
  if (!(await confirmed(t("mod.revealAsk"), t("mod.revealText"), t("mod.reveal")))) return null;
  await socket.request({ t: "watch", room: id, reveal: true });
  socket.send({ t: "leave", room: id });
  return read();
}

export async function showTiming(name: string, game: QuestionedGame) {
  const room = await look(game.room);
  if (!room) return;
  const { times, tally } = room.seats[game.seat];
  if (!times?.length || !tally) return toast(t("mod.noMoves"));
  const [first, last] = [times[0], times[times.length - 1]];
  const pauses = times.slice(1).map((time, index) => time - times[index]);
  const median = [...pauses].sort((one, other) => one - other)[pauses.length >> 1] ?? 0;
  void showDialog((close) => (
    <Dialog title={t("mod.timingOf", { name: isolated(name) })} onClose={close}>
      <dl class="figures">
        <Figure label={t("stat.moves")}>{tally.moves}</Figure>
        <Figure label={t("mod.beforeFirst")}>
          {formatSeconds((first - (room.starts_at ?? first)) / 1000)}
        </Figure>
        <Figure label={t("mod.firstToLast")}>{formatSeconds((last - first) / 1000)}</Figure>
        <Figure label={t("mod.medianPause")}>{formatSeconds(median / 1000)}</Figure>
      </dl>
      <h3>{t("mod.pauses")}</h3>
      <LineChart
        label={t("mod.pauses")}
        series={[{ points: pauses.map((pause, index) => [index + 2, pause]), filled: true }]}
        yRange={[0, Math.max(1000, ...pauses)]}
      />
      <p class="muted small">{t("mod.timingNote")}</p>
      <LinkButton class="primary" href={`/replay/${game.room}?seat=${game.seat}`}>
        {t("mod.replay")}
      </LinkButton>
    </Dialog>
  ));
}
