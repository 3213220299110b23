/** A few preset reactions. There is no free chat. */

import { t } from "../i18n/language.js";
import { socket } from "../net/socket.js";
import { actionButton, iconButton } from "../ui/buttons.js";
import { fill, h } from "../ui/dom.js";

const SHOWN_MILLISECONDS = 3500;

/** @type {Record<string, string>} */
const FACES = { hello: "👋", luck: "🍀", wow: "😮", oops: "😅", thinking: "🤔", gg: "🤝" };

/** @typedef {import("./feed.js").RoomFeed} RoomFeed */

/** A button that opens the reactions. @param {RoomFeed} feed @param {AbortSignal} signal */
export function reactionButton(feed, signal) {
  const buttons = Object.entries(FACES).map(([reaction, face]) => {
    const label = t(`reaction.${reaction}`);
    const send = () => socket.request({ t: "react", room: feed.id, reaction });
    return actionButton({ class: "icon-button", "aria-label": label, title: label }, send, face);
  });
  const tray = h("div", { class: "reaction-tray" }, buttons);
  const opener = iconButton("smile", t("reaction.open"), () => setOpen(tray.hidden));
  /** @param {boolean} open */
  const setOpen = (open) => {
    tray.hidden = !open;
    opener.setAttribute("aria-expanded", String(open));
  };
  setOpen(false);
  const close = (/** @type {Event} */ event) =>
    event.composedPath().includes(opener) || setOpen(false);
  addEventListener("click", close, { signal });
  addEventListener("keydown", ({ key }) => key === "Escape" && setOpen(false), { signal });
  return h("div", { class: "reactions" }, opener, tray);
}

/** The latest reaction or change of the lead, each for a moment. @param {RoomFeed} feed @param {AbortSignal} signal */
export function raceNews(feed, signal) {
  const element = h("div", { class: "race-news", role: "status" });
  /** @param {...Child} words */
  const tell = (...words) => {
    const item = h("p", null, words);
    fill(element, item);
    setTimeout(() => item.remove(), SHOWN_MILLISECONDS);
  };
  feed.on(
    "reaction",
    (/** @type {Reaction} */ { seat, reaction }) => {
      const { name } = feed.room.seats[seat].player;
      if (reaction in FACES)
        tell(`${FACES[reaction]} `, h("bdi", null, name), `: ${t(`reaction.${reaction}`)}`);
    },
    signal,
  );

  let leader = leaderOf(feed.room);
  let winners = winnersOf(feed.room);
  const notice = () => {
    const { seats, you } = feed.room;
    const [newLeader, newWinners] = [leaderOf(feed.room) ?? leader, winnersOf(feed.room)];
    const winner = newWinners.find((seat) => !winners.includes(seat));
    if (winner !== undefined && winner !== you) {
      tell(t("race.finished", { name: seats[winner].player.name }));
    } else if (newLeader !== leader && newLeader !== null) {
      tell(
        newLeader === you
          ? t("race.youLead")
          : t("race.leads", { name: seats[newLeader].player.name }),
      );
    }
    [leader, winners] = [newLeader, newWinners];
  };
  feed.on("change", notice, signal);
  return element;
}

/** @param {Room} room */
const winnersOf = ({ seats }) =>
  seats.flatMap((seat, index) => (seat.tally?.status === "won" ? [index] : []));

/** The seat with the most cards home, unless that is shared. @param {Room} room */
export function leaderOf({ seats }) {
  const homes = seats.map((seat) => seat.tally?.home ?? 0);
  const most = Math.max(...homes);
  return homes.indexOf(most) === homes.lastIndexOf(most) ? homes.indexOf(most) : null;
}
