/** Listed rooms as cards, each of which is one link. */

import { formatTime, t } from "../i18n/language.js";
import { h } from "../old/dom.js";
import { progressBar, progressOf } from "../old/figures.js";
import { icon } from "../old/icons.js";
import { playerName } from "../old/player.js";

/** @param {{phase: Phase}} room */
export const isLive = ({ phase }) => phase === "countdown" || phase === "playing";

/** What is being played. @param {Pick<Room, "day" | "variant" | "rated">} room */
export function raceName({ day, variant, rated }) {
  const name = day ? t("dailyGame") : t(`variant.${variant}`);
  return rated ? `${name} · ${t("watch.rated")}` : name;
}

/** @param {ListedRoom} room @returns {Child} */
function standing(room) {
  if (isLive(room)) return [icon("eye"), " ", t("watchers", { count: room.watchers })];
  const free = room.seats - room.players.length;
  if (room.phase === "lobby")
    return free ? t("watch.freeSeats", { count: free }) : t("error.room_full");
  /** @type {Intl.DateTimeFormatOptions} */
  const short = { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" };
  return room.starts_at && formatTime(room.starts_at, short);
}

/** @param {ListedRoom} room */
function wayIn(room) {
  if (room.phase === "ended") return [`/replay/${room.room}`, t("replay.title")];
  return room.phase === "lobby" && room.players.length < room.seats && !room.rated
    ? [`/room/${room.room}`, t("watch.join")]
    : [`/room/${room.room}?watch`, t("watch.title")];
}

/** @param {ListedRoom} room */
export function roomCard(room) {
  const started = room.phase !== "lobby";
  const racers = room.players.map((player, seat) => {
    const tally = { home: room.homes[seat] ?? 0, progress: room.progress[seat] };
    const place = room.places[seat];
    const standing = place
      ? h("span", { class: place === 1 ? "badge gold" : "badge" }, t("seat.place", { place }))
      : h("b", { "aria-hidden": true }, `${progressOf(tally)}%`);
    return h(
      "li",
      null,
      playerName(player, room.kinds[seat]),
      started && [standing, progressBar(tally, seat)],
    );
  });
  const [href, action] = wayIn(room);
  const link = {
    class: "panel room-card",
    href,
    "data-focus": `room-${room.room}`,
  };
  return h(
    "a",
    link,
    h("h3", null, room.title && [h("bdi", null, room.title), " · "], raceName(room)),
    h("ul", null, racers),
    h(
      "p",
      { class: "spread small" },
      h("span", { class: "muted" }, standing(room)),
      h("b", null, action, icon("next")),
    ),
  );
}
