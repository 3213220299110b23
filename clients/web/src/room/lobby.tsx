/** Before a race: the link to send, who has come, and the countdown. */

import { useLayoutEffect, useRef } from "preact/hooks";

import { t } from "../i18n/language.js";
import { linkTo } from "../net/site.js";
import { LocalLinkNote } from "../ui/local-link.js";
import { MatchWait } from "../race/match.js";
import { pairingOf } from "../state/own-search.js";
import type { RoomFeed } from "../state/room.js";
import { Dialog, showDialog } from "../ui/dialog.js";
import { Icon } from "../ui/icon.js";
import { useNamePrompt } from "../ui/name-prompt.js";
import { PlayerName } from "../ui/player.js";
import { QrCode } from "../ui/qr.js";
import { LinkField } from "../ui/share.js";
import { toast } from "../ui/toast.js";
import { Countdown } from "./clocks.js";
import { freeSeats, SeatList } from "./lobby-seats.js";
import { OutsiderStep, RacerStep } from "./lobby-step.js";
import { SeriesScore, SeriesTable } from "./series-table.js";
import { isGroup, roundAddress } from "./standings.js";
import { isPastRatedShare, isQuickMatch, roomTitle, termsOf } from "./terms.js";

function Invitation({ id }: { id: string }) {
  const path = `/room/${id}`;
  const enlarge = () =>
    showDialog((close) => (
      <Dialog title={t("lobby.scan")} onClose={close}>
        <div class="qr-large">
          <QrCode path={path} size={400} />
          <p class="small">{linkTo(path)}</p>
          <LocalLinkNote />
        </div>
      </Dialog>
    ));
  return (
    <div class="invitation">
      <LinkField label={t("lobby.invite")} link={linkTo(path)} />
      <button class="qr-button" title={t("lobby.scan")} onClick={enlarge}>
        <QrCode path={path} size={104} />
      </button>
    </div>
  );
}

interface Props {
  feed: RoomFeed;
  overlay: boolean;
  onReady: (ready: boolean) => Promise<void>;
}

export function Lobby({ feed, overlay, onReady }: Props) {
  const { room, seat, presence } = feed;
  const isMatch = isQuickMatch(room);
  const name = useNamePrompt(() => feed.refresh());
  const setReady = async (ready: boolean) => {
    if (ready && !(await name.save())) return false;
    await onReady(ready);
    return true;
  };
  const wasSeated = useRef(false);
  useLayoutEffect(() => {
    if (wasSeated.current && !seat && !isMatch && !room.seat_refusal) toast(t("lobby.unseated"));
    wasSeated.current ||= Boolean(seat);
  }, [!seat]);

  const count = presence?.watchers ?? 0;
  const hasRoom = freeSeats(room) > 0 || room.awaited.length > 0;
  // A host begins by sending the link, and everyone else by getting ready. The host's link stays
  // when the last seat is taken, or the buttons below it would jump.
  const { current: invites } = useRef(
    room.round === 1 && seat !== null && room.you === room.host && hasRoom,
  );
  const invitation = !isMatch && !overlay && (hasRoom || invites) && <Invitation id={feed.id} />;
  let step = <OutsiderStep room={room} />;
  if (isMatch && (seat || wasSeated.current)) step = <MatchWait feed={feed} />;
  else if (seat) step = <RacerStep feed={feed} setReady={setReady} />;
  return (
    <div class="page lobby">
      <div class="stack">
        <div class="spread">
          <h1>
            <bdi>{roomTitle(room)}</bdi>
          </h1>
          {count > 0 && (
            <span class="badge">
              <Icon name="eye" />
              {t("watchers", { count })}
            </span>
          )}
        </div>
        <div class="row">
          {termsOf(room).map((term) => (
            <span class="badge">{term}</span>
          ))}
        </div>
        {!isGroup(room) && <SeriesScore room={room} />}
        {room.previous && !overlay && (
          <a class="small" href={roundAddress(room.previous)} target="_blank">
            {t("series.result", { round: room.round - 1 })}
          </a>
        )}
      </div>
      <div class="panel lobby-panel">
        <div class="stack">
          {invites && invitation}
          {seat && !isMatch && !overlay && name.prompt}
          {!overlay && (
            <div class="stack lobby-step">
              {seat && room.day && <p class="muted small">{t("lobby.daily")}</p>}
              {step}
            </div>
          )}
        </div>
        <SeatList feed={feed} />
        {!invites && invitation}
      </div>
      {room.round > 1 && isGroup(room) && (
        <section class="panel">
          <SeriesTable room={room} />
        </section>
      )}
    </div>
  );
}

export function Starting({ room }: { room: Room }) {
  return (
    <div class="starting">
      <h1>{t("lobby.starting")}</h1>
      <Countdown to={room.starts_at ?? 0} />
      <ul>
        {room.seats.map(({ player, kind }, index) => (
          <li key={index}>
            <span class={`swatch series-${index}`} />
            <PlayerName player={player} kind={kind} />
          </li>
        ))}
      </ul>
      {isPastRatedShare(room) && <p>{t("race.unratedWhy")}</p>}
      {room.duel && <p class="muted">{t("duel.terms")}</p>}
      {pairingOf(room.room)?.wasPlaying && <p class="muted">{t("match.kept")}</p>}
    </div>
  );
}
