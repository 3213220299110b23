/** A decided race: places, changes of rating, and everyone's progress over time. */

import { askUntilDone } from "../app/timers.js";
import { t } from "../i18n/language.js";
import { reportButton } from "../moderation/report.js";
import { api } from "../old/api.js";
import { trackAside } from "../old/track.js";
import { progressChart } from "../study/progress-chart.js";
import { Recording } from "../study/recording.js";
import { actionButton } from "../old/buttons.js";
import { fill, h } from "../old/dom.js";
import { icon } from "../old/icons.js";
import { playerName } from "../old/player.js";
import { copyText } from "../old/share.js";
import {
  howDecided,
  isGroup,
  resultInWords,
  roundAddress,
  seriesTable,
  standingsText,
} from "./standings.js";

/** @typedef {import("./feed.js").RoomFeed} RoomFeed */

/** It is drawn again when a game ends, a name changes, or more may be seen. @param {RoomFeed} feed @param {AbortSignal} signal */
function chart(feed, signal) {
  const element = h("div", { class: "podium-chart", hidden: true });
  let wanted = "";
  const show = () => {
    const { hidden, seats } = feed.room;
    const state = JSON.stringify([hidden, seats.map((seat) => [seat.player, seat.tally?.status])]);
    if (state === wanted) return;
    wanted = state;
    void askUntilDone(signal, async () => {
      /** @type {Room} */
      const whole = await api(`/rooms/${feed.id}`, { signal });
      if (state !== wanted) return true;
      const recording = Recording.ofRoom(whole);
      element.hidden = !recording.size;
      fill(
        element,
        h("h3", { class: "muted small" }, t("replay.chart")),
        progressChart(recording).element,
      );
      return true;
    });
  };
  feed.on("room", show, signal);
  show();
  return element;
}

/** @param {RatingChange} change */
function ratingChange({ before, after }) {
  const difference = `${after < before ? "−" : "+"}${Math.abs(after - before)}`;
  const style = after < before ? "badge" : "badge good";
  return h(
    "span",
    { class: "rating-change", title: t("me.rating") },
    `${after} `,
    h("span", { class: style }, difference),
  );
}

/** Calls `show` once the race has been rated. @param {string} id @param {AbortSignal} signal @param {(changes: RatingChange[]) => void} show */
function whenRated(id, signal, show) {
  const waiting = new AbortController();
  signal.addEventListener("abort", () => waiting.abort());
  /** @param {{changes: RatingChange[]}} answer */
  const receive = ({ changes }) => {
    if (!changes.length) return;
    waiting.abort();
    show(changes);
  };
  trackAside(`/rooms/${id}/ratings`, waiting.signal, receive);
}

/** @param {RoomFeed} feed */
function links(feed) {
  const { previous, rematch, round, room } = feed.room;
  /** @param {string} href @param {...Child} words */
  const link = (href, ...words) =>
    h("a", { class: "button small", href, "data-focus": href }, words);
  const copy = { class: "button small", "data-focus": "standings" };
  const pinned = location.search.includes("result");
  return [
    previous &&
      link(roundAddress(previous), icon("previous"), t("race.round", { round: round - 1 })),
    actionButton(copy, () => copyText(standingsText(feed.room)), icon("copy"), t("podium.copy")),
    !pinned && link(roundAddress(room), t("podium.link")),
    pinned &&
      rematch &&
      link(roundAddress(rematch), t("race.round", { round: round + 1 }), icon("next")),
  ];
}

/** @param {RoomFeed} feed of a decided race @param {{explained: boolean, overlay: boolean}} options @param {AbortSignal} signal */
export function podium(feed, { explained, overlay }, signal) {
  // The steps keep their nodes, which rise only once.
  const steps = feed.room.seats.map(({ place }, index) => {
    const who = h("div", { class: "podium-who" });
    const step = {
      class: "podium-step",
      role: "img",
      "aria-label": t("seat.place", { place: Number(place) }),
    };
    const element = h(
      "li",
      { class: `series-${index}`, "data-seat": index, "data-rank": place },
      who,
      h("div", step, place),
    );
    return { element, who, place: Number(place) };
  });
  const why = h("p", { class: "decided small", hidden: !explained });
  const series = h("div");
  const foot = h("div", { class: "row centre podium-links", hidden: overlay });
  /** @type {RatingChange[]} */
  let ratings = [];

  function showSteps() {
    feed.room.seats.forEach((seat, index) => {
      const change = ratings.find(({ player }) => player === seat.player.id);
      const playing = seat.tally?.status === "playing";
      fill(
        steps[index].who,
        playerName(seat.player, seat.kind, { link: true }),
        h(
          "span",
          { class: "podium-figures muted small" },
          playing ? t("podium.playsOn") : resultInWords(seat),
          !overlay &&
            reportButton(seat.player, { kind: seat.kind, room: playing ? undefined : feed.id }),
        ),
        change && ratingChange(change),
      );
    });
  }

  function show() {
    const { room } = feed;
    showSteps();
    why.textContent = howDecided(room);
    series.hidden = room.round < 2 || !isGroup(room);
    fill(series, seriesTable(room));
    fill(foot, links(feed));
  }

  feed.on("room", show, signal);
  show();
  if (feed.room.rated) {
    whenRated(feed.id, signal, (changes) => {
      ratings = changes;
      showSteps();
    });
  }
  const ordered = [...steps].sort((one, other) => one.place - other.place);
  return h(
    "section",
    { class: "panel podium-panel", "aria-label": t("podium.title") },
    h(
      "div",
      { class: "stack" },
      h(
        "ol",
        { class: "podium", "data-count": steps.length },
        ordered.map(({ element }) => element),
      ),
      why,
      series,
    ),
    chart(feed, signal),
    foot,
  );
}
