/** An event, for its host, its players and its spectators. `?screen` is for a projector. */

import { setTitle } from "../old/router.js";
import { besideTable } from "../old/events/beside.js";
import { eventTitle, headline, stageOf } from "../old/events/course.js";
import { EventFeed } from "../old/events/feed.js";
import { OwnGames } from "../old/events/games.js";
import { overview } from "../old/events/overview.js";
import { inTurn } from "../old/events/redrawing.js";
import { explain, t } from "../i18n/language.js";
import { failedWith } from "../net/errors.js";
import { roomStyles, showRoom } from "../room/stage.js";
import { fill, stylesheet } from "../old/dom.js";
import { notice } from "../old/notice.js";
import { sound } from "../ui/sound.js";

/** A tab out of sight is dealt no cards, so it calls its player back. @param {EventFeed} feed @param {AbortSignal} signal */
function callBack(feed, signal) {
  let called = 0;
  const show = () => {
    const { event } = feed;
    const due = event.entered && document.hidden && ["pause", "round"].includes(stageOf(event));
    setTitle(due ? `▶ ${headline(event)}` : eventTitle(event));
    if (due && called !== (called = Number(event.round))) sound("start");
  };
  feed.on("event", show, signal);
  document.addEventListener("visibilitychange", show, { signal });
  show();
}

/** @param {PageContext} context @param {EventFeed} feed */
async function showEvent(context, feed) {
  const { main, signal } = context;
  const games = new OwnGames(feed, signal);
  const nextSignal = inTurn(signal);
  /** @param {AbortSignal} until */
  const page = (until) => overview(feed, games, until);
  const showOverview = () => {
    main.className = "";
    document.body.dataset.chrome = "page";
    fill(main, page(nextSignal()));
  };
  /** @param {import("../room/feed.js").RoomFeed} room @param {AbortSignal} until */
  const showGame = (room, until) => {
    nextSignal();
    scrollTo(0, 0);
    void showRoom({ ...context, signal: until }, room, undefined, {
      title: eventTitle(feed.event),
      aside: (atTable) => besideTable(feed, room, atTable),
      waiting: page,
      ended: page,
    });
  };
  games.on("game", showGame, signal);
  games.on("none", showOverview, signal);
  callBack(feed, signal);
  showOverview();
  void games.catchUp();
}

/** @param {PageContext} context */
export default async function eventPage(context) {
  const { main, params, query } = context;
  const showing = new AbortController();
  const { signal } = showing;
  context.signal.addEventListener("abort", () => showing.abort());
  /** @param {unknown} error */
  const showFailure = (error) => {
    showing.abort();
    main.className = "";
    document.body.dataset.chrome = "page";
    fill(main, notice(failedWith(error, "not_found") ? t("event.missing") : explain(error)));
  };
  await Promise.all([roomStyles(), ...["pages", "events", "field"].map(stylesheet)]);
  const feed = await EventFeed.open(params.event, signal).catch((error) => {
    if (!failedWith(error, "not_found")) throw error;
    showFailure(error);
  });
  if (!feed) return;
  feed.on("failed", showFailure, signal);
  if (!query.has("screen")) return showEvent({ ...context, signal }, feed);
  const { projector, projectorStyles } = await import("../old/events/projector.js");
  await projectorStyles();
  signal.throwIfAborted();
  setTitle(eventTitle(feed.event));
  document.body.dataset.chrome = "none";
  fill(main, projector(feed, signal));
}
