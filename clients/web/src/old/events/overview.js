/** An event's page, whenever the viewer is not at their table. Styles: css/events.css. */

import { t } from "../../i18n/language.js";
import { h } from "../../old/dom.js";
import { playerName } from "../../old/player.js";
import { eventTitle, isRunning, stageOf, termBadges } from "./course.js";
import { hostControls } from "./hosting.js";
import { following } from "./redrawing.js";
import { eventPodium } from "./podium.js";
import { resultsPanel } from "./results.js";
import { invitation, standingsButtons } from "./sharing.js";
import { statusPanel } from "./status.js";
import { Watching } from "./watching.js";

/** @typedef {import("./feed.js").EventFeed} EventFeed */

/** @param {EventInfo} event */
function heading(event) {
  const { host, club } = event;
  return [
    h("h1", null, h("bdi", null, eventTitle(event))),
    host &&
      h(
        "p",
        { class: "muted small" },
        `${t("event.host")} `,
        playerName(host, "human", { link: true }),
        club && [" · ", h("a", { href: `/club/${club}` }, t("event.club"))],
      ),
    termBadges(event),
  ];
}

/** A player who has finished early watches the others. @param {EventFeed} feed @param {Watching} watching @param {AbortSignal} signal */
function watchOnceFinished(feed, watching, signal) {
  /** @type {number | null} */
  let watched = null;
  const check = () => {
    const { event, digest, own } = feed;
    const finished = own && !isRunning(own) && digest?.round === event.round;
    if (!finished || stageOf(event) !== "round" || watched === event.round) return;
    watched = event.round;
    watching.followLeader();
  };
  feed.on("change", check, signal);
  check();
}

/** @param {EventFeed} feed @param {import("./games.js").OwnGames} games @param {AbortSignal} signal */
export function overview(feed, games, signal) {
  const watching = new Watching(feed, signal);
  watchOnceFinished(feed, watching, signal);
  const best = () => feed.event.phase === "ended" && feed.digest?.top.slice(0, 3);
  const podium = () => best() && eventPodium(feed.digest);
  const phase = () => feed.event.phase;
  const buttons = () => phase() !== "waiting" && standingsButtons(feed);
  const element = h(
    "div",
    { class: "page event" },
    following(
      h("header"),
      feed,
      signal,
      () => feed.event,
      () => heading(feed.event),
    ),
    h(
      "div",
      { class: "event-columns" },
      h(
        "div",
        { class: "stack" },
        statusPanel(feed, games, signal),
        hostControls(feed, signal),
        following(h("section", { class: "panel" }), feed, signal, best, podium),
        watching.element,
        following(h("div", { class: "row event-exports" }), feed, signal, phase, buttons),
        invitation(feed, signal),
      ),
      resultsPanel(feed, (game) => watching.choose(game), signal),
    ),
  );
  const mark = () => (element.dataset.stage = stageOf(feed.event));
  feed.on("event", mark, signal);
  mark();
  return element;
}
