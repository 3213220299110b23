/** Listed rooms as cards, each of which is one link. */

import { formatTime, t } from "../i18n/language.js";
import type { ListedRoom } from "../protocol/index.js";
import { ProgressBar, progressOf } from "../ui/figures.js";
import { Icon } from "../ui/icon.js";
import { PlayerName } from "../ui/player.js";

export const isLive = ({ phase }: { phase: string }) =>
  phase === "countdown" || phase === "playing";

/** What is being played. */
export function raceName({ day, variant, rated }: Pick<Room, "day" | "variant" | "rated">) {
  const name = day ? t("dailyGame") : t(`variant.${variant}`);
  return rated ? `${name} · ${t("watch.rated")}` : name;
}

const isOver = (room: ListedRoom) => room.phase === "ended" || room.decided;

function standing(room: ListedRoom) {
  const free = room.seats - room.players.length;
  if (room.phase === "lobby") {
    return free ? t("watch.freeSeats", { count: free }) : t("error.room_full");
  }
  if (!isOver(room)) return [<Icon name="eye" />, " ", t("watchers", { count: room.watchers })];
  const short = { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" } as const;
  return room.starts_at && formatTime(room.starts_at, short);
}

export const hasFreeSeat = (room: ListedRoom) =>
  room.phase === "lobby" && room.players.length < room.seats && !room.rated;

function wayIn(room: ListedRoom) {
  if (room.phase === "ended") return [`/replay/${room.room}`, t("replay.title")];
  return hasFreeSeat(room)
    ? [`/room/${room.room}`, t("watch.join")]
    : [`/room/${room.room}?watch`, t("watch.title")];
}

function Racer({ room, seat }: { room: ListedRoom; seat: number }) {
  const tally = { home: room.homes[seat] ?? 0, progress: room.progress[seat] };
  const place = room.places[seat];
  return (
    <li>
      <PlayerName player={room.players[seat]} kind={room.kinds[seat] as SeatKind} />
      {room.phase !== "lobby" && (
        <>
          {place ? (
            <span class={place === 1 ? "badge gold" : "badge"}>{t("seat.place", { place })}</span>
          ) : (
            <b aria-hidden>{progressOf(tally)}%</b>
          )}
          <ProgressBar tally={tally} seat={seat} />
        </>
      )}
    </li>
  );
}

export function RoomCard({ room }: { room: ListedRoom }) {
  const [href, action] = wayIn(room);
  return (
    <a class="panel room-card" href={href}>
      <h3>
        {room.title && [<bdi>{room.title}</bdi>, " · "]}
        {raceName(room)}
      </h3>
      <ul>
        {room.players.map((_, seat) => (
          <Racer key={seat} room={room} seat={seat} />
        ))}
      </ul>
      <p class="spread small">
        <span class="muted">{standing(room)}</span>
        <b>
          {action}
          <Icon name="next" />
        </b>
      </p>
    </a>
  );
}

/** A heading over cards, or nothing while it has none. */
export function Shelf({ name, rooms }: { name: string; rooms: ListedRoom[] }) {
  if (!rooms.length) return null;
  return (
    <section class="stack" data-shelf={name}>
      <h2>{t(`watch.${name}`)}</h2>
      <div class="room-cards">
        {rooms.map((room) => (
          <RoomCard key={room.room} room={room} />
        ))}
      </div>
    </section>
  );
}
