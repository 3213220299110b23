/** Before a race: who is there and ready, the link to send, and the countdown. */

import { navigate } from "../app/router.js";
import { poll } from "../app/timers.js";
import { t } from "../i18n/language.js";
import { renameButton } from "../me/name.js";
import { socket } from "../net/socket.js";
import { actionButton } from "../ui/buttons.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { playerName } from "../ui/player.js";
import { linkField } from "../ui/share.js";
import { toast } from "../ui/toast.js";
import { countdown } from "./clock.js";
import { asPlayer } from "./start.js";
import { roomTitle, seriesScore, termBadges } from "./terms.js";

/** @typedef {import("./feed.js").RoomFeed} RoomFeed */

/** @param {Room} room */
export const isQuickMatch = (room) => room.rated && room.round === 1;

/** @param {RoomFeed} feed @param {Seat} seat @param {number} index */
function seatRow(feed, seat, index) {
  const { you, host, room } = feed.room;
  const { player, kind, ready } = seat;
  const remove = {
    class: "icon-button",
    "aria-label": t("lobby.remove", { name: player.name }),
    title: t("lobby.remove", { name: player.name }),
    "data-focus": `remove-${player.id}`,
  };
  const removable = you !== null && you === host && index !== you && kind === "human";
  const roles = [index === you && t("lobby.you"), index === host && t("lobby.host")].filter(
    Boolean,
  );
  return h(
    "li",
    { "data-seat": index },
    h("span", { class: `swatch series-${index}` }),
    h(
      "div",
      { class: "stack tight grow" },
      playerName(player, kind),
      roles.length > 0 && h("span", { class: "muted small" }, roles.join(" · ")),
    ),
    index === you && renameButton(() => feed.refresh()),
    !feed.isConnected(seat) && h("span", { class: "badge away" }, t("seat.away")),
    ready
      ? h("span", { class: "badge good" }, icon("check"), t("lobby.isReady"))
      : h("span", { class: "badge" }, t("lobby.notReady")),
    removable &&
      actionButton(
        remove,
        () => socket.request({ t: "remove", room, player: player.id }),
        icon("close"),
      ),
  );
}

/** @param {RoomFeed} feed */
function nextStep({ room, seat, id }) {
  const main = { class: "button primary large", "data-focus": "main" };
  if (seat && !seat.ready) {
    return actionButton(main, () => socket.request({ t: "ready", room: id }), t("lobby.ready"));
  }
  if (!seat && room.seats.length < room.options.seats && !isQuickMatch(room)) {
    const join = () => asPlayer(() => socket.request({ t: "join", room: id }));
    return actionButton(main, join, t("lobby.join"));
  }
  const words = !seat ? "lobby.watching" : room.seats.length < 2 ? "lobby.alone" : "lobby.waiting";
  return h("p", { class: "waiting", role: "status" }, t(words));
}

/** @param {RoomFeed} feed @param {URLSearchParams} query @param {AbortSignal} signal */
export function lobbyScene(feed, query, signal) {
  const head = h("div", { class: "stack" });
  const seats = h("ul", { class: "list" });
  const foot = h("div", { class: "stack" });
  const invite = linkField(t("lobby.invite"), `${location.origin}/room/${feed.id}`);
  let wasSeated = false;

  function show() {
    const { room, seat, presence } = feed;
    if (isQuickMatch(room) && (seat || wasSeated) && room.seats.length < 2) {
      toast(t("match.gone"));
      return navigate(room.day ? "/race?quick=daily" : "/race?quick", { replace: true });
    }
    if (wasSeated && !seat) toast(t("lobby.unseated"));
    wasSeated = Boolean(seat);
    const free = room.options.seats - room.seats.length;
    const watchers = presence?.watchers ?? 0;
    invite.hidden = !free || isQuickMatch(room) || query.has("overlay");
    fill(
      head,
      h(
        "div",
        { class: "spread" },
        h("h1", null, roomTitle(room)),
        watchers > 0 &&
          h("span", { class: "badge" }, icon("eye"), t("watchers", { count: watchers })),
      ),
      termBadges(room),
      seriesScore(room),
    );
    fill(
      seats,
      room.seats.map((one, index) => seatRow(feed, one, index)),
      free > 0 &&
        h(
          "li",
          { class: "muted" },
          h("span", { class: "swatch" }),
          t("lobby.free", { count: free }),
        ),
    );
    fill(
      foot,
      seat && room.day && h("p", { class: "muted small" }, t("lobby.daily")),
      !query.has("overlay") && nextStep(feed),
      seat &&
        h("a", { class: "button quiet", href: "/race", "data-focus": "leave" }, t("lobby.leave")),
    );
  }

  // Only a page in sight readies itself: nobody should lose a rated race that they never saw.
  if (isQuickMatch(feed.room)) {
    void poll(500, signal, async () => {
      const waiting = feed.seat?.ready === false && !document.hidden;
      if (waiting) await socket.request({ t: "ready", room: feed.id });
    });
  }
  feed.on("change", () => feed.room.phase === "lobby" && show(), signal);
  show();
  return h(
    "div",
    { class: "page lobby" },
    head,
    h("div", { class: "panel stack" }, invite, seats, foot),
  );
}

/** @param {RoomFeed} feed @param {AbortSignal} signal */
export function countdownScene(feed, signal) {
  const racers = feed.room.seats.map(({ player, kind }, index) =>
    h("li", null, h("span", { class: `swatch series-${index}` }), playerName(player, kind)),
  );
  return h(
    "div",
    { class: "starting" },
    h("h1", null, t("lobby.starting")),
    countdown(feed, signal),
    h("ul", null, racers),
  );
}
