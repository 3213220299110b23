/** A lobby's seats: taken, kept for the last round's players, and free. */

import { every } from "../app/timers.js";
import { formatClock, t } from "../i18n/language.js";
import { renameButton } from "../me/name.js";
import { reportButton } from "../moderation/report.js";
import { socket } from "../net/socket.js";
import { actionButton } from "../old/buttons.js";
import { fill, h } from "../old/dom.js";
import { icon } from "../old/icons.js";
import { nameOf, playerName } from "../old/player.js";
import { isQuickMatch, isScripted } from "./terms.js";

/** @typedef {import("./feed.js").RoomFeed} RoomFeed */

/** The seats that anyone may take. @param {Room} room */
export function freeSeats(room) {
  if (isQuickMatch(room)) return 0;
  return Math.max(0, room.options.seats - room.seats.length - room.awaited.length);
}

/** @param {Child} name @param {Child} note */
const who = (name, note) =>
  h("div", { class: "stack tight grow" }, name, note && h("span", { class: "muted small" }, note));

/** @param {RoomFeed} feed @param {Player} player */
function removeButton({ room: { you, host }, id }, player) {
  if (you === null || you !== host) return null;
  const label = t("lobby.remove", { name: nameOf(player) });
  const attributes = {
    class: "icon-button",
    "aria-label": label,
    title: label,
    "data-focus": `remove-${player.id}`,
  };
  const remove = () => socket.request({ t: "remove", room: id, player: player.id });
  return actionButton(attributes, remove, icon("close"));
}

/** @param {RoomFeed} feed @param {Seat} seat @param {number} index */
function seatRow(feed, seat, index) {
  const { you, host } = feed.room;
  const { player, kind, ready } = seat;
  const roles = [index === you && t("lobby.you"), index === host && t("lobby.host")];
  return h(
    "li",
    { "data-seat": index },
    h("span", { class: `swatch series-${index}` }),
    who(playerName(player, kind), roles.filter(Boolean).join(" · ")),
    index === you ? renameButton(() => feed.refresh()) : reportButton(player, { kind }),
    !feed.isConnected(seat)
      ? h("span", { class: "badge away" }, t("seat.away"))
      : ready
        ? h("span", { class: "badge good" }, icon("check"), t("lobby.isReady"))
        : h("span", { class: "badge" }, t("lobby.notReady")),
    index !== you && !isScripted(seat) && removeButton(feed, player),
  );
}

/** @param {RoomFeed} feed @param {AbortSignal} signal */
export function seatList(feed, signal) {
  const list = h("ul", { class: "list seats" });
  /** @param {string} style @param {...Child} children */
  const untaken = (style, ...children) =>
    h("li", { class: `muted ${style}` }, h("span", { class: "swatch" }), children);
  const tick = () => {
    const left = formatClock((feed.room.awaited_until ?? 0) - socket.now());
    for (const clock of list.querySelectorAll("[role=timer]")) clock.textContent = left;
  };
  const show = () => {
    const { room } = feed;
    const free = freeSeats(room);
    fill(
      list,
      room.seats.map((seat, index) => seatRow(feed, seat, index)),
      room.awaited.map((player) =>
        untaken(
          "awaited",
          who(playerName(player), t("lobby.kept")),
          h("span", { class: "badge", role: "timer" }),
          removeButton(feed, player),
        ),
      ),
      free > 0 && untaken("free", t("lobby.free", { count: free })),
    );
    tick();
  };
  feed.on("change", show, signal);
  every(500, signal, tick);
  show();
  return list;
}
