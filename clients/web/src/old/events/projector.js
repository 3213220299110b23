/** An event for a room full of people. They can see it, so it shows live boards only when asked. */

import { askUntilDone } from "../../app/timers.js";
import { t } from "../../i18n/language.js";
import { api } from "../../old/api.js";
import { socket } from "../../net/socket.js";
import { trackAside } from "../../old/track.js";
import { Playback } from "../../study/playback.js";
import { Recording } from "../../study/recording.js";
import { playbackGallery } from "../../study/stage.js";
import { actionButton } from "../../old/buttons.js";
import { fill, h, stylesheet } from "../../old/dom.js";
import { progressOf } from "../../old/figures.js";
import { icon } from "../../old/icons.js";
import { playerName } from "../../old/player.js";
import { qrCode } from "../../old/qr.js";
import {
  dealsInWords,
  eventAddress,
  eventClock,
  eventTitle,
  formatPoints,
  headline,
  isRunning,
  shortResult,
  stageOf,
} from "./course.js";
import { hostControls } from "./hosting.js";
import { following, inTurn } from "./redrawing.js";
import { eventPodium } from "./podium.js";
import { Ranking } from "./ranking.js";
import { agreesToWatch, Watching } from "./watching.js";

const NAMES_SHOWN = 36;
const TOOLS_MILLISECONDS = 3000;
const LAST_FRAME_MILLISECONDS = 2000;

/** @typedef {import("./feed.js").EventFeed} EventFeed */

export const projectorStyles = () =>
  Promise.all(["room", "gallery", "events", "projector"].map(stylesheet));

/** @param {EventInfo} event */
function wayIn(event) {
  const address = eventAddress(event);
  return h(
    "div",
    { class: "projector-link" },
    qrCode(address),
    h("p", null, h("b", null, t("event.scan")), location.host + address),
  );
}

/** @param {EventFeed} feed @param {AbortSignal} signal */
function entrants(feed, signal) {
  const names = h("ul", { class: "projector-names" });
  /** @param {{total: number, entries: EventStanding[]}} page */
  const show = ({ total, entries }) =>
    fill(
      names,
      entries.map(({ player, kind }) => h("li", null, playerName(player, kind))),
      total > entries.length && h("li", null, t("event.andMore", { more: total - entries.length })),
    );
  trackAside(`/events/${feed.id}/standings?limit=${NAMES_SHOWN}`, signal, show);
  const count = () =>
    `${t("event.entrants", { count: feed.entrants })} · ${dealsInWords(feed.event)}`;
  return h("section", null, following(h("h2"), feed, signal, count, count), names);
}

/** @param {EventFeed} feed @param {AbortSignal} signal @param {(digest: EventDigest) => import("./ranking.js").Line[]} lines @param {() => string} heading */
function ranking(feed, signal, lines, heading) {
  const list = new Ranking();
  const show = () => list.show(feed.digest ? lines(feed.digest) : []);
  feed.on("standings", show, signal);
  show();
  return h("section", null, following(h("h2"), feed, signal, heading, heading), list.element);
}

/** @param {EventFeed} feed @param {AbortSignal} signal */
function standings(feed, signal) {
  /** @param {EventDigest} digest */
  const lines = ({ top }) =>
    top
      .filter(({ points }) => points > 0)
      .map(({ rank, player, kind, points }) => {
        const share = Math.round((100 * points) / top[0].points);
        return { place: rank, player, kind, share, figure: formatPoints(points) };
      });
  const heading = () =>
    `${t("event.standings")} · ${t("event.entrants", { count: feed.entrants })}`;
  return ranking(feed, signal, lines, heading);
}

/** The digest, once it is of the round that runs. @param {EventFeed} feed */
const ofRound = ({ digest, event }) => (digest?.round === event.round ? digest : null);

/** @param {EventFeed} feed @param {AbortSignal} signal */
function race(feed, signal) {
  const lines = () =>
    (ofRound(feed)?.leaders ?? []).map((game) => {
      const [share, won] = [progressOf(game.tally), game.tally.status === "won"];
      const figure = isRunning(game) ? `${share}%` : shortResult(game, feed.event);
      return { ...game, share, won, figure };
    });
  const heading = () => {
    const { playing = 0, dealt = 0 } = ofRound(feed) ?? {};
    return t("event.stillPlaying", { playing, dealt });
  };
  return ranking(feed, signal, lines, heading);
}

/** @param {EventFeed} feed @param {AbortSignal} signal @param {boolean} boards whether they have been asked for */
function roundSide(feed, signal, boards) {
  const watching = new Watching(feed, signal);
  if (boards) watching.followLeader();
  const finishers = () =>
    ofRound(feed)?.finishers.map(({ place, player, kind, ...game }) => ({
      place,
      player,
      kind,
      result: shortResult(game, feed.event),
    })) ?? [];
  const list = () =>
    finishers().length > 0 && [
      h("h2", null, icon("flag"), " ", t("event.finishers")),
      h(
        "ul",
        null,
        finishers().map(({ player, kind, result }) =>
          h("li", null, playerName(player, kind), h("b", null, result)),
        ),
      ),
    ];
  const finished = following(h("div", { class: "finishers" }), feed, signal, finishers, list);
  return h("aside", null, watching.element, finished, !boards && wayIn(feed.event));
}

/** The last round's best game, fast enough to end within the pause. @param {EventFeed} feed @param {AbortSignal} signal */
function winnersGame(feed, signal) {
  const element = h("aside", null, wayIn(feed.event));
  const round = Number(feed.event.round) - 1;
  void askUntilDone(signal, async () => {
    /** @type {{entries: Placing[]}} */
    const { entries } = await api(`/events/${feed.id}/rounds/${round}?limit=1`, { signal });
    if (!entries.length) return true;
    const recording = Recording.ofRoom(await api(`/rooms/${entries[0].room}`, { signal }));
    if (!recording.size) return false;
    const playback = new Playback(recording, signal);
    const left = Number(feed.event.round_starts_at) - socket.now() - LAST_FRAME_MILLISECONDS;
    playback.speed = playback.duration / Math.max(LAST_FRAME_MILLISECONDS, left) || 1;
    const heading = t("event.bestGame", { round, result: shortResult(entries[0], feed.event) });
    fill(element, h("h2", null, heading), playbackGallery(playback, signal).element);
    playback.play();
    return true;
  });
  return element;
}

/** @param {EventFeed} feed @param {AbortSignal} signal @param {boolean} boards */
function scene(feed, signal, boards) {
  const { event } = feed;
  const stage = stageOf(event);
  if (stage === "cancelled") return null;
  if (stage === "waiting" || (stage === "pause" && event.round === 1))
    return [entrants(feed, signal), h("aside", null, wayIn(event))];
  if (stage === "round") return [race(feed, signal), roundSide(feed, signal, boards)];
  if (stage === "pause") return [standings(feed, signal), winnersGame(feed, signal)];
  if (stage === "open") return [standings(feed, signal), h("aside", null, wayIn(event))];
  const best = () => feed.event.phase === "ended" && feed.digest?.top.slice(0, 3);
  const podium = () => best() && eventPodium(feed.digest);
  return [standings(feed, signal), following(h("aside"), feed, signal, best, podium)];
}

/** @param {EventFeed} feed @param {AbortSignal} signal @param {{boards?: boolean}} [options] */
export function projector(feed, signal, { boards = false } = {}) {
  const nextSignal = inTurn(signal);
  const hasBoards = () => {
    const { spectators, daily, entered } = feed.event;
    return stageOf(feed.event) === "round" && spectators === "boards" && !daily && !entered;
  };
  /** The round whose boards have been asked for. @type {number | null} */
  let asked = null;
  const showsBoards = () => hasBoards() && (boards || asked === feed.event.round);
  const toggle = async () => {
    const { event } = feed;
    if (showsBoards()) [boards, asked] = [false, null];
    else if (await agreesToWatch(event)) asked = event.round;
    feed.emit("change");
  };
  const boardsButton = () =>
    hasBoards() &&
    actionButton(
      {},
      toggle,
      icon("eye"),
      t(showsBoards() ? "event.hideBoards" : "event.showBoards"),
    );
  const [title, stage] = [() => eventTitle(feed.event), () => headline(feed.event)];
  const state = () => [stageOf(feed.event), feed.event.round, showsBoards()];
  let resting = 0;
  const showTools = () => {
    element.classList.add("pointed");
    clearTimeout(resting);
    resting = setTimeout(() => element.classList.remove("pointed"), TOOLS_MILLISECONDS);
  };
  const element = h(
    "div",
    {
      class: "projector felt",
      onpointermove: showTools,
      onpointerdown: showTools,
      onfocusin: showTools,
    },
    h(
      "header",
      null,
      h(
        "div",
        null,
        following(h("h1"), feed, signal, title, () => h("bdi", null, title())),
        following(h("p", { role: "status" }), feed, signal, stage, stage),
      ),
      eventClock(feed, signal),
    ),
    following(h("div", { class: "projector-scene" }), feed, signal, state, () =>
      scene(feed, nextSignal(), showsBoards()),
    ),
    h(
      "div",
      { class: "row projector-tools" },
      hostControls(feed, signal),
      following(h("span"), feed, signal, state, boardsButton),
      h("a", { class: "button", href: eventAddress(feed.event) }, t("event.openPage")),
    ),
  );
  showTools();
  return element;
}
