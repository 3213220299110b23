/** Why a daily deal's boards are hidden, and the ways to see them. */

import { useLayoutEffect } from "preact/hooks";

import { closeOf, today } from "../daily/days.js";
import { formatTime, t } from "../i18n/language.js";
import { asPlayer } from "../net/sign-in.js";
import { socket } from "../net/socket.js";
import { useMe } from "../state/player.js";
import { type RoomFeed, watchRequest } from "../state/room.js";
import { Button, LinkButton } from "../ui/buttons.js";
import { confirmed } from "../ui/dialog.js";

/** It is drawn only while the daily hides the room's boards. */
export function DailyGuard({ feed }: { feed: RoomFeed }) {
  const { revealable, day, phase, options } = feed.room;
  const me = useMe().value;
  /** The room of the viewer's own attempt on this day, while it runs. */
  const attempt = me?.running.find(
    (game) => game.ranked && game.day === (day ?? me.today.day) && game.room !== feed.id,
  )?.room;
  // What the daily hides is settled on joining, so the room is asked for again when that changes.
  useLayoutEffect(() => {
    if (me) void feed.refresh();
  }, [me?.today.state, attempt]);
  if (feed.seat && !attempt) return null;

  const isOver = day !== null && day < today();
  async function reveal() {
    const ask = () => confirmed(t("stands.revealAsk"), t("stands.revealText"), t("stands.reveal"));
    // No attempt can begin on a day that is over, so there is none to lose.
    if (!isOver && !(await ask())) return;
    await asPlayer(() => socket.request({ ...watchRequest(feed.id), reveal: true }));
  }
  function why() {
    if (options.spectators === "progress" && phase !== "ended") return t("stands.hiddenRace");
    if (!isOver || attempt) return t("stands.hiddenDaily");
    return t("stands.hiddenYesterday", { time: formatTime(closeOf(day), { timeStyle: "short" }) });
  }
  return (
    <div class="panel guard">
      <p class="grow">{why()}</p>
      <div class="row">
        {(!isOver || attempt) && (
          <LinkButton class="primary" href={attempt ? `/room/${attempt}` : "/daily"}>
            {t(attempt ? "home.resumeDaily" : "home.playDaily")}
          </LinkButton>
        )}
        {revealable && (
          <Button icon="eye" onClick={reveal}>
            {t("stands.reveal")}
          </Button>
        )}
      </div>
    </div>
  );
}
