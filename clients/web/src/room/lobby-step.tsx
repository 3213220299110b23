/** What a visitor of a lobby can do next, and what they are waiting for. */

import { explain, t } from "../i18n/language.js";
import { RequestError } from "../net/errors.js";
import { asPlayer } from "../net/sign-in.js";
import { socket } from "../net/socket.js";
import { useMe } from "../state/player.js";
import type { RoomFeed } from "../state/room.js";
import { Button, LinkButton } from "../ui/buttons.js";
import { classes } from "../ui/classes.js";
import { confirmed } from "../ui/dialog.js";
import { nameInText } from "../ui/player.js";
import { Wait } from "./clocks.js";
import { namesOf } from "./standings.js";
import { isQuickMatch } from "./terms.js";

/** Those whom a start would leave behind. */
function unready(feed: RoomFeed) {
  const absent = feed.room.seats.filter(
    (seat) => seat !== feed.seat && !(seat.ready && feed.isConnected(seat)),
  );
  return [...absent.map(({ player }) => player), ...feed.room.awaited];
}

/** Whether a rival is ready, and the viewer is not. */
export function isWaitedFor({ room, seat }: RoomFeed) {
  if (room.phase !== "lobby" || seat?.ready !== false) return false;
  const others = room.seats.filter((other) => other !== seat && other.kind === "human");
  return others.some(({ ready }) => ready || isQuickMatch(room));
}

const mayStart = ({ options, host, you, anyone_starts }: Room) =>
  options.start === "host" && (host === you || anyone_starts);

/** Just after midnight the attempt may be yesterday's, to which /daily does not lead. */
function RunningAttemptLink({ day }: { day: string | null }) {
  const attempt = useMe().value?.running.find((game) => game.ranked && game.day === day);
  return (
    <LinkButton class="primary large" href={attempt ? `/room/${attempt.room}` : "/daily"}>
      {t("home.resumeDaily")}
    </LinkButton>
  );
}

/** A seat for a viewer who has none, or why there is none. */
export function OutsiderStep({ room }: { room: Room }) {
  const refusal = room.seat_refusal;
  if (!refusal) {
    const join = () => asPlayer(() => socket.request({ t: "join", room: room.room }));
    return (
      <Button class="primary large" onClick={join}>
        {t("lobby.join")}
      </Button>
    );
  }
  let why = explain(new RequestError(refusal));
  if (refusal === "room_full" && room.rated) why = t("lobby.private");
  else if (refusal === "room_full" && room.awaited.length) why = t("lobby.allKept");
  return (
    <>
      <Wait>
        {why}. {t("lobby.watching")}
      </Wait>
      {refusal === "attempt_running" && <RunningAttemptLink day={room.day} />}
      {refusal === "daily_deal" && (
        <LinkButton class="primary large" href="/daily">
          {t("home.playDaily")}
        </LinkButton>
      )}
    </>
  );
}

/** What a racer waits for, and when that wait ends by itself, if it does. */
function waitOf(feed: RoomFeed): [words: string, until?: number | null] {
  const { room, seat } = feed;
  if (!seat?.ready) return [t(isWaitedFor(feed) ? "lobby.waitedFor" : "lobby.pressReady")];
  const host =
    room.options.start === "host" && room.awaited.find(({ id }) => id === room.series_host);
  if (host && room.host_until)
    return [t("lobby.waitingForSeriesHost", { name: nameInText(host) }), room.host_until];
  const absent = unready(feed);
  if (absent.length) {
    // Someone who is here and not ready has no clock.
    const ends = absent.map(({ id }) => {
      const theirs = room.seats.find(({ player }) => player.id === id);
      return (theirs ? theirs.away_until : room.awaited_until) ?? NaN;
    });
    return [t("lobby.waitingFor", { names: namesOf(absent) }), Math.max(...ends) || null];
  }
  if (room.seats.length < 2) return [t("lobby.alone")];
  if (room.options.start !== "host") return [t("lobby.waiting")];
  return [t(mayStart(room) ? "lobby.startOrWait" : "lobby.waitingForHost")];
}

interface Props {
  feed: RoomFeed;
  /** Resolves to false if the player has something to mend first. */
  setReady: (ready: boolean) => Promise<boolean>;
}

/** Its buttons keep their places and sizes as others come and go, so none moves under a finger. */
export function RacerStep({ feed, setReady }: Props) {
  const { room, seat, id } = feed;
  const ready = Boolean(seat?.ready);
  const starts = mayStart(room);
  const count = room.seats.length + room.awaited.length - unready(feed).length;
  const canStart = starts && count >= 2;
  const start = async () => {
    const absent = unready(feed);
    const text = t("lobby.startText", { names: namesOf(absent) });
    if (absent.length && !(await confirmed(t("lobby.startAsk"), text, t("lobby.startAnyway"))))
      return;
    // The host's own Ready may be the last that a full room waits for.
    if ((await setReady(true)) && feed.room.phase === "lobby")
      await socket.request({ t: "start", room: id });
  };
  const [words, until] = waitOf(feed);
  const isLeftAlone = room.round > 1 && room.seats.length < 2 && !room.awaited.length;
  return (
    <>
      <Wait until={until}>{words}</Wait>
      <div class="lobby-buttons">
        <Button
          class={classes("large", !ready && !canStart && "primary")}
          onClick={() => setReady(!ready)}
        >
          {t(ready ? "lobby.takeBack" : "lobby.ready")}
        </Button>
        {starts && (
          <Button
            class={classes("large", canStart && "primary")}
            disabled={!canStart}
            onClick={start}
          >
            {canStart ? t("lobby.start", { count }) : t("lobby.startAnyway")}
          </Button>
        )}
      </div>
      <LinkButton class="quiet" href="/race">
        {t("lobby.leave")}
      </LinkButton>
      {isLeftAlone && <LinkButton href="/race?quick">{t("match.findNew")}</LinkButton>}
      {starts && <p class="muted small">{t("lobby.hostStarts")}</p>}
    </>
  );
}
