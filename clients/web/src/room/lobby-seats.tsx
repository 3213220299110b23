/** A lobby's seats: taken, kept for the last round's players, and free. */

import type { ComponentChildren } from "preact";

import { t } from "../i18n/language.js";
import { RenameButton } from "../me/name.js";
import { ReportButton } from "../moderation/report.js";
import { socket } from "../net/socket.js";
import type { RoomFeed } from "../state/room.js";
import { IconButton } from "../ui/buttons.js";
import { confirmed } from "../ui/dialog.js";
import { Icon } from "../ui/icon.js";
import { nameInText, nameOf, PlayerName } from "../ui/player.js";
import { Until } from "./clocks.js";
import { isQuickMatch, isScripted } from "./terms.js";

/** The seats that anyone may take. */
export function freeSeats(room: Room) {
  if (isQuickMatch(room)) return 0;
  return Math.max(0, room.options.seats - room.seats.length - room.awaited.length);
}

function Who({
  player,
  kind,
  children,
}: {
  player: Player;
  kind?: SeatKind;
  children: ComponentChildren;
}) {
  return (
    <div class="stack tight grow">
      <PlayerName player={player} kind={kind} />
      <span class="muted small">{children}</span>
    </div>
  );
}

/** The next player's button takes this one's place, so a removal is always asked about by name. */
function RemoveButton({ room: { you, host, room }, player }: { room: Room; player: Player }) {
  if (you === null || you !== host) return null;
  const remove = async () => {
    const title = t("lobby.removeAsk", { name: nameInText(player) });
    if (await confirmed(title, t("lobby.removeText"), t("lobby.removeAnyway"))) {
      await socket.request({ t: "remove", room, player: player.id });
    }
  };
  return (
    <IconButton icon="close" label={t("lobby.remove", { name: nameOf(player) })} onClick={remove} />
  );
}

function SeatRow({ feed, seat, index }: { feed: RoomFeed; seat: Seat; index: number }) {
  const { room } = feed;
  const { player, kind, ready, away_until } = seat;
  const isOwn = index === room.you;
  const notes = [
    isOwn && t("lobby.you"),
    index === room.host && t("lobby.host"),
    away_until && t("lobby.keptFor"),
  ];
  return (
    <li data-seat={index}>
      <span class={`swatch series-${index}`} />
      <Who player={player} kind={kind}>
        {notes.filter(Boolean).join(" · ")}
        {away_until && (
          <>
            {" "}
            <Until at={away_until} />
          </>
        )}
      </Who>
      {isOwn ? (
        <RenameButton onRenamed={() => feed.refresh()} />
      ) : (
        <ReportButton player={player} kind={kind} />
      )}
      {!feed.isConnected(seat) ? (
        <span class="badge away">{t("seat.away")}</span>
      ) : ready ? (
        <span class="badge good">
          <Icon name="check" />
          {t("lobby.isReady")}
        </span>
      ) : (
        <span class="badge">{t("lobby.notReady")}</span>
      )}
      {!isOwn && !isScripted(seat) && <RemoveButton room={room} player={player} />}
    </li>
  );
}

export function SeatList({ feed }: { feed: RoomFeed }) {
  const { room } = feed;
  const count = freeSeats(room);
  return (
    <ul class="list seats">
      {room.seats.map((seat, index) => (
        <SeatRow key={seat.player.id} feed={feed} seat={seat} index={index} />
      ))}
      {room.awaited.map((player) => (
        <li key={player.id} class="muted awaited">
          <span class="swatch" />
          <Who player={player}>{t("lobby.kept")}</Who>
          <Until
            class="badge"
            at={(player.id === room.series_host && room.host_until) || (room.awaited_until ?? 0)}
          />
          <RemoveButton room={room} player={player} />
        </li>
      ))}
      {count > 0 && (
        <li class="muted free">
          <span class="swatch" />
          {t("lobby.free", { count })}
        </li>
      )}
    </ul>
  );
}
