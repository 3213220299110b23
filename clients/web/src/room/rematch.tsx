/** A chain of rematches, which one link keeps leading through. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { navigate } from "../app/navigation.js";
import { t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { failedWith } from "../net/errors.js";
import { socket } from "../net/socket.js";
import { dealNumber } from "../rules/cards.js";
import { pairingOf } from "../state/own-search.js";
import { isAwaitedIn, keepWhileAwaited, type RoomFeed, useRoom } from "../state/room.js";
import { Button, LinkButton } from "../ui/buttons.js";
import { classes } from "../ui/classes.js";
import { confirmed, Dialog } from "../ui/dialog.js";
import { Form, Submit } from "../ui/fields.js";
import { toast } from "../ui/toast.js";
import { Until } from "./clocks.js";
import { NumberField } from "./deal-fields.js";
import { namesOf } from "./standings.js";
import { isDecided, isScripted } from "./terms.js";

const LONGEST_CHAIN = 200;
const RESIGNING_MILLISECONDS = 8000;

/** Whether this viewer's place is in the rematch rather than in the room before it. */
function hasMovedOn(room: Room, next: Room) {
  if (room.you !== null && room.seats[room.you].tally?.status === "playing") return false;
  if (next.you !== null) return true;
  const gathered = next.phase !== "lobby" || (room.you === null && next.seats.length > 1);
  return isDecided(room) && gathered;
}

/** The room to which a link leads by now. */
export async function newestRoom(id: string, signal: AbortSignal) {
  const fetchRoom = (room: string) => api("GET /rooms/{room}", { params: { room }, signal });
  let room = await fetchRoom(id);
  for (let step = 0; room.rematch && step < LONGEST_CHAIN; step++) {
    const next = await fetchRoom(room.rematch).catch((error) => {
      // A rematch that never started expires sooner than the race before it.
      if (!failedWith(error, "no_such_room")) throw error;
    });
    if (!next || !hasMovedOn(room, next)) break;
    room = next;
  }
  return room;
}

/** The newest room of the chain that begins at `first`: null if there is none, and undefined until that is known. */
function useNewestRematch(first: string | null) {
  const [later, setLater] = useState<{ first: string | null; id: string }>();
  const id = later?.first === first ? later.id : first;
  const { value: feed, error } = useRoom(id);
  const onward = feed?.room.rematch;
  useLayoutEffect(() => void (onward && setLater({ first, id: onward })), [onward]);
  return !id || failedWith(error ?? feed?.error, "no_such_room") ? null : feed?.room;
}

/** Take a spectator to the rematch, once its racers have gathered. */
export function useComeAlong(feed: RoomFeed, overlay: boolean, enabled: boolean) {
  const next = useNewestRematch(enabled ? feed.room.rematch : null);
  const id = next && hasMovedOn(feed.room, next) && next.room;
  useLayoutEffect(() => {
    if (id) navigate(`/room/${id}?${overlay ? "overlay" : "watch"}`, { replace: true });
  }, [id]);
}

async function askRematch(feed: RoomFeed, deal?: number | null) {
  const next = await socket.request({ t: "rematch", room: feed.id, deal });
  navigate(`/room/${next.room}`, { replace: true });
  if (deal && next.deal !== deal) toast(t("race.rematchTaken"));
}

/** Whether the race was decided and every person that the viewer raced has gone. */
export function isDeserted(feed: RoomFeed) {
  const rivals = feed.room.seats.filter((seat) => seat !== feed.seat && !isScripted(seat));
  return (
    isDecided(feed.room) && rivals.length > 0 && !rivals.some((seat) => feed.isConnected(seat))
  );
}

/** The way to the next round, and who waits there. Where nobody is left to ask, a new rival comes first. */
export function RematchOffer({ feed }: { feed: RoomFeed }) {
  const next = useNewestRematch(feed.room.rematch);
  const last = useRef(next);
  last.current = next;
  useLayoutEffect(
    () => () =>
      void (last.current && isAwaitedIn(last.current) && keepWhileAwaited(last.current.room)),
    [],
  );

  const isLobby = next?.phase === "lobby";
  const isRunning = next && !isLobby && !isDecided(next);
  // Such a round can be watched, but not joined.
  const isShut = next?.you === null && (isLobby ? Boolean(next.seat_refusal) : isRunning);
  const askers =
    isLobby && !isShut
      ? next.seats.filter((seat, index) => index !== next.you && seat.kind === "human")
      : [];
  const names = namesOf(askers.map(({ player }) => player));
  const isAlone = isDeserted(feed) && !names && !isRunning;
  const go = () =>
    isShut ? navigate(`/room/${next.room}?watch`, { replace: true }) : askRematch(feed);
  const rematch = (
    <Button class={isAlone ? "" : "primary"} icon="again" onClick={go}>
      <span>{isShut ? t("series.watch", { round: next.round }) : t("race.rematch")}</span>
    </Button>
  );
  const { day } = feed.room;
  const pairing = pairingOf(feed.id);
  let onward = !isAlone && <LinkButton href="/race?quick">{t("match.another")}</LinkButton>;
  if (day) onward = <LinkButton href={`/daily?day=${day}`}>{t("daily.leaderboard")}</LinkButton>;
  if (pairing?.wasPlaying) onward = <LinkButton href={pairing.from}>{t("match.back")}</LinkButton>;
  return (
    <>
      <div class={classes("rematch", names && "urgent")}>
        <p class="rematch-askers small" role="status">
          {names
            ? t("race.rematchAsked", { names })
            : isRunning && t("series.running", { round: next.round })}
        </p>
        {isAlone && (
          <a class="button primary" href="/race?quick">
            {t("match.findNew")}
          </a>
        )}
        {rematch}
      </div>
      {onward}
    </>
  );
}

/** Whoever opens the next lobby may choose its deal. */
export function ChosenRematch({ feed }: { feed: RoomFeed }) {
  const next = useNewestRematch(feed.room.rematch);
  const mayPick = next === null || (next !== undefined && isDecided(next));
  const [isPicking, setPicking] = useState(false);
  useLayoutEffect(() => {
    if (isPicking && !mayPick) toast(t("race.rematchTaken"));
    setPicking(false);
  }, [mayPick]);
  return (
    <>
      <Button class={classes(!mayPick && "withdrawn")} onClick={() => setPicking(true)}>
        {t("race.rematchDeal")}
      </Button>
      {isPicking && (
        <Dialog title={t("race.rematchDeal")} onClose={() => setPicking(false)}>
          <Form
            onSubmit={({ number }) => (setPicking(false), askRematch(feed, dealNumber(number)))}
          >
            <NumberField required autofocus />
            <Submit class="primary">{t("race.rematch")}</Submit>
          </Form>
        </Dialog>
      )}
    </>
  );
}

/** For a racer who plays on while a rematch keeps a seat for them. */
export function RematchCall({ feed, resign }: { feed: RoomFeed; resign: () => void }) {
  const until = feed.seat?.rematch_until;
  if (!until) return null;
  const go = async () => {
    if (!(await confirmed(t("table.resignAsk"), t("race.resignForRematch"), t("race.rematch"))))
      return;
    resign();
    // The server gives a rematch only to a player whose game it knows to have ended.
    await new Promise<void>((resolve) => {
      const check = () => feed.seat?.tally?.status === "playing" || resolve();
      feed.on("change", check, AbortSignal.timeout(RESIGNING_MILLISECONDS));
      check();
    });
    await askRematch(feed);
  };
  return (
    <div class="table-note rematch-call">
      <p role="status">
        {t("race.rematchWaits")} <Until at={until} />
      </p>
      <Button class="small primary" onClick={go}>
        {t("race.rematch")}
      </Button>
    </div>
  );
}
