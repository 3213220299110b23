/** A few preset reactions. There is no free chat. */

import { t } from "../i18n/language.js";
import { socket } from "../net/socket.js";
import { actionButton, iconButton } from "../old/buttons.js";
import { fill, h } from "../old/dom.js";
import { nameOf } from "../old/player.js";
import { leaderOf, nameInText } from "./standings.js";

const SHOWN_MILLISECONDS = 3500;
// Progress moves with most moves, so a lead of fewer points than this is no news.
const CLEAR_LEAD = 4;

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
      const name = nameOf(feed.room.seats[seat].player);
      if (reaction in FACES)
        tell(`${FACES[reaction]} `, h("bdi", null, name), `: ${t(`reaction.${reaction}`)}`);
    },
    signal,
  );

  let leader = leaderOf(feed.room, CLEAR_LEAD);
  let winners = winnersOf(feed.room);
  let { decided } = feed.room;
  const notice = () => {
    const { room, seat } = feed;
    const [newLeader, newWinners] = [leaderOf(room, CLEAR_LEAD) ?? leader, winnersOf(room)];
    const winner = newWinners.find((one) => !winners.includes(one));
    /** @param {number} index */
    const name = (index) => nameInText(room.seats[index].player);
    if (room.decided && !decided && seat?.place && seat.tally?.status === "playing") {
      tell(t("race.decided", { place: seat.place }));
    } else if (winner !== undefined && winner !== room.you) {
      tell(t("race.finished", { name: name(winner) }));
    } else if (newLeader !== leader && newLeader !== null && !newWinners.length) {
      tell(newLeader === room.you ? t("race.youLead") : t("race.leads", { name: name(newLeader) }));
    }
    [leader, winners, decided] = [newLeader, newWinners, room.decided];
  };
  feed.on("change", notice, signal);
  return element;
}

/** @param {Room} room */
const winnersOf = ({ seats }) =>
  seats.flatMap((seat, index) => (seat.tally?.status === "won" ? [index] : []));
