/** A room as a spectator sees it, or a racer whose own game has ended. */

import { t } from "../i18n/language.js";
import { fill, h } from "../old/dom.js";
import { icon } from "../old/icons.js";
import { timeLeft } from "./clock.js";
import { dailyGuard } from "./daily-guard.js";
import { Gallery } from "./gallery.js";
import { podium } from "./podium.js";
import { raceNews, reactionButton } from "./reactions.js";
import { celebration, resultCard } from "./result.js";
import { comeAlong, rematchOffer } from "./series.js";
import { howDecided, isGroup, seriesScore } from "./standings.js";
import { isDecided, isLooking, roomTitle } from "./terms.js";

/** @typedef {import("./feed.js").RoomFeed} RoomFeed */

/** What a visitor can do with the games that have ended. A ghost gives away nothing of today's deal. @param {Room} room */
function afterLinks({ room, hidden, seats, phase, options }) {
  const ended = phase === "ended";
  const winner = seats.findIndex(
    ({ kind, place, tally, player }) =>
      kind === "human" && place === 1 && tally?.status !== "playing" && !player.deleted,
  );
  const raceable = winner >= 0 && (ended || options.spectators === "boards");
  /** @param {string} href @param {...Child} words */
  const link = (href, ...words) =>
    h("a", { class: "button small", href, "data-focus": href }, words);
  return [
    ended && !hidden && link(`/replay/${room}`, icon("play"), t("result.replay")),
    raceable && link(`/race?ghost=${room}&seat=${winner}`, icon("ghost"), t("race.ghost")),
  ];
}

/** A finisher's card. It is built anew when they get their place, or may see more of the deal. @param {RoomFeed} feed @param {AbortSignal} signal */
function ownResult(feed, signal) {
  const element = h("div", { class: "own-result" });
  const racing = feed.room.mode === "race" && feed.room.purpose !== "event";
  const why = h("p", { class: "decided small" });
  const rematch = racing && rematchOffer(feed, signal);
  let shown = "";
  let card = new AbortController();
  signal.addEventListener("abort", () => card.abort());
  const show = () => {
    const { room, seat } = feed;
    why.hidden = !racing;
    why.textContent = isDecided(room)
      ? howDecided(room, !seat?.ending)
      : t(seat?.place ? "decided.others" : "decided.notYet");
    const state = `${room.deal} ${seat?.place}`;
    if (state === shown) return;
    shown = state;
    card.abort();
    card = new AbortController();
    const onward = room.day
      ? h("a", { class: "button", href: `/daily?day=${room.day}` }, t("daily.leaderboard"))
      : h("a", { class: "button", href: "/race?quick" }, t("match.another"));
    fill(element, resultCard(room, Number(room.you), card.signal, [why, rematch, onward]));
  };
  feed.on("room", show, signal);
  show();
  return element;
}

/** For someone who followed an invitation, and came too late for a seat. @param {Room} room */
const lateNote = (room) =>
  room.purpose === "race" && !isDecided(room) && h("p", { class: "waiting" }, t("stands.late"));

/** @param {RoomFeed} feed @param {URLSearchParams} query @param {AbortSignal} signal */
export function standsScene(feed, query, signal) {
  const overlay = query.has("overlay");
  const racing = feed.room.mode === "race" && feed.room.purpose !== "event";
  const seated = feed.seat !== null && !overlay;
  const gallery = new Gallery();
  const title = h("bdi");
  const facts = h("div", { class: "row" });
  const clock = h("span", { class: "badge" }, icon("clock"), timeLeft(feed, signal));
  const series = h("div");
  const late = h("div", { class: "late" });
  const summary = h("div", { class: "summary" });
  let [hasResult, hasPodium] = [false, false];

  function showSummary() {
    const { room, seat } = feed;
    if (!hasResult && seated && seat?.tally && seat.tally.status !== "playing") {
      hasResult = true;
      summary.append(ownResult(feed, signal));
    }
    if (!hasPodium && racing && isDecided(room)) {
      hasPodium = true;
      summary.prepend(podium(feed, { explained: !seated, overlay }, signal));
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
    element.dataset.phase = racing && isDecided(room) ? "ended" : room.phase;
    clock.hidden = room.ends_at === null || room.phase !== "playing";
    fill(
      facts,
      room.round > 1 && h("span", { class: "badge" }, t("race.round", { round: room.round })),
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
      !seated && !overlay && afterLinks(room),
    );
    fill(series, !(isDecided(room) && isGroup(room)) && seriesScore(room));
    fill(late, !seated && !isLooking(query) && lateNote(room));
    showSummary();
    showBoards();
  }

  const element = h(
    "div",
    { class: seated ? "page wide stands seated" : "page wide stands" },
    h(
      "div",
      { class: "stands-head" },
      h("h1", null, title),
      clock,
      facts,
      series,
      seated && racing && reactionButton(feed, signal),
    ),
    late,
    !overlay && dailyGuard(feed, signal),
    h("div", { class: "stands-body" }, summary, gallery.element),
    racing && raceNews(feed, signal),
    seated && feed.seat?.place === 1 && feed.seat.tally?.status === "won" && celebration(),
  );
  feed.on("played", showBoards, signal);
  for (const type of ["room", "presence", "progress"]) feed.on(type, show, signal);
  if (!seated && !query.has("result")) comeAlong(feed, overlay, signal);
  show();
  return element;
}
