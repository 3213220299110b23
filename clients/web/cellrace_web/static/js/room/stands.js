/** A room as a spectator sees it, or a racer whose own game has ended. */

import { poll } from "../app/timers.js";
import { t } from "../i18n/language.js";
import { fetchMe } from "../net/api.js";
import { socket } from "../net/socket.js";
import { actionButton } from "../ui/buttons.js";
import { confirmed } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { timeLeft } from "./clock.js";
import { Gallery } from "./gallery.js";
import { podium } from "./podium.js";
import { raceNews, reactionButton } from "./reactions.js";
import { celebration, resultCard } from "./result.js";
import { comeAlong, rematchOffer } from "./series.js";
import { asPlayer } from "./start.js";
import { roomTitle, seriesScore } from "./terms.js";

const LOOK_AGAIN_MILLISECONDS = 1500;

/** @typedef {import("./feed.js").RoomFeed} RoomFeed */

/** Why today's boards are hidden, and the two ways to see them. @param {RoomFeed} feed @param {AbortSignal} signal */
function dailyGuard(feed, signal) {
  const reveal = async () => {
    if (!(await confirmed(t("stands.revealAsk"), t("stands.revealText"), t("stands.reveal"))))
      return;
    await asPlayer(() => socket.request({ t: "watch", room: feed.id, reveal: true }));
  };
  const button = actionButton({}, reveal, icon("eye"), t("stands.reveal"));
  fetchMe(signal).then(
    (me) => (button.hidden = me?.today.state === "running"),
    () => null,
  );
  const play = h("a", { class: "button primary", href: "/daily" }, t("home.playDaily"));
  return h(
    "div",
    { class: "panel guard" },
    h("p", { class: "grow" }, t("stands.hiddenDaily")),
    h("div", { class: "row" }, play, button),
  );
}

/** What a visitor can do with an ended game. A ghost gives away nothing of today's deal. @param {Room} room */
function afterLinks({ room, hidden, seats }) {
  const winner = seats.findIndex(({ kind, place }) => kind === "human" && place === 1);
  /** @param {string} href @param {...Child} words */
  const link = (href, ...words) =>
    h("a", { class: "button small", href, "data-focus": href }, words);
  return [
    !hidden && link(`/replay/${room}`, icon("play"), t("result.replay")),
    winner >= 0 && link(`/race?ghost=${room}&seat=${winner}`, icon("ghost"), t("race.ghost")),
  ];
}

/** @param {RoomFeed} feed @param {AbortSignal} signal */
function ownResult(feed, signal) {
  const { room } = feed;
  const [rematch, askers] = rematchOffer(feed, signal);
  const onward = room.day
    ? h("a", { class: "button", href: `/daily?day=${room.day}` }, t("daily.leaderboard"))
    : h("a", { class: "button", href: "/race?quick" }, t("match.another"));
  return resultCard(room, Number(room.you), signal, [rematch, onward, askers]);
}

/** @param {RoomFeed} feed @param {boolean} overlay @param {AbortSignal} signal */
export function standsScene(feed, overlay, signal) {
  const racing = feed.room.mode === "race";
  const seated = feed.seat !== null && !overlay;
  const gallery = new Gallery();
  const title = h("h1");
  const facts = h("div", { class: "row" });
  const clock = h("span", { class: "badge" }, icon("clock"), timeLeft(feed, signal));
  const series = h("div");
  const guard = overlay ? null : dailyGuard(feed, signal);
  const summary = h("div", { class: "summary" });
  let [resultShown, podiumShown] = ["", ""];
  /** @type {{result?: HTMLElement, podium?: HTMLElement}} */
  const parts = {};

  /** Each part is built anew only when more of the deal may be seen. */
  function showSummary() {
    const { room, seat } = feed;
    const sight = `${room.hidden}`;
    const finished = seated && seat?.tally && seat.tally.status !== "playing";
    if (finished && resultShown !== `${room.deal}`) {
      resultShown = `${room.deal}`;
      parts.result?.remove();
      summary.append((parts.result = ownResult(feed, signal)));
    }
    if (racing && room.phase === "ended" && podiumShown !== sight) {
      podiumShown = sight;
      parts.podium?.remove();
      summary.prepend((parts.podium = podium(room, signal)));
    }
  }

  /** @param {Played} [moved] */
  function showBoards(moved) {
    const { seats, you, phase } = feed.room;
    // A finisher's own board would only take room from the others'.
    const shown = seats.map((seat, index) =>
      seated && index === you ? null : { ...seat, place: racing ? seat.place : null },
    );
    const connected = seats.map((seat) => phase === "ended" || feed.isConnected(seat));
    gallery.show(shown, { moved, connected });
  }

  function show() {
    const { room, presence } = feed;
    const watchers = presence?.watchers ?? 0;
    title.textContent = roomTitle(room);
    element.dataset.phase = room.phase;
    clock.hidden = !racing || room.phase !== "playing";
    fill(
      facts,
      room.deal !== null &&
        h(
          "span",
          { class: "badge" },
          t("stat.deal"),
          h("span", { "data-stat": "deal" }, room.deal),
        ),
      room.variant !== "freecell" && h("span", { class: "badge" }, t(`variant.${room.variant}`)),
      room.hidden === "race" && h("span", { class: "badge" }, t("race.progressOnly")),
      watchers > 0 &&
        h("span", { class: "badge watchers" }, icon("eye"), t("watchers", { count: watchers })),
      room.phase === "ended" && !seated && !overlay && afterLinks(room),
    );
    fill(series, seriesScore(room));
    if (guard) guard.hidden = room.hidden !== "daily" || seated;
    showSummary();
    showBoards();
  }

  const element = h(
    "div",
    { class: seated ? "page wide stands seated" : "page wide stands" },
    h(
      "div",
      { class: "stands-head" },
      title,
      clock,
      facts,
      series,
      seated && reactionButton(feed, signal),
    ),
    guard,
    h("div", { class: "stands-body" }, summary, gallery.element),
    racing && raceNews(feed, signal),
    seated && feed.seat?.place === 1 && feed.seat.tally?.status === "won" && celebration(),
  );
  feed.on("played", showBoards, signal);
  for (const type of ["room", "presence", "progress"]) feed.on(type, show, signal);
  if (seated) {
    // What the daily hides is settled on joining, and this player's attempt has ended since.
    void poll(LOOK_AGAIN_MILLISECONDS, signal, async () => {
      if (feed.room.hidden === "daily") await feed.refresh();
    });
  } else {
    comeAlong(feed, overlay, signal);
  }
  show();
  return element;
}
