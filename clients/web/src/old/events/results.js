/** The panel of an event's entrants: the standings, and a tab for each round. */

import { explain, t } from "../../i18n/language.js";
import { dealAddress } from "../../room/terms.js";
import { fill, h } from "../../old/dom.js";
import { trackPages } from "../../old/pager.js";
import { hasReplays, isOver, stageOf } from "./course.js";
import { following, inTurn } from "./redrawing.js";
import { entrantList, roundTable, standingsTable } from "./tables.js";

const PAGE_SIZE = 50;
// Each viewer's own pages cost the server more than the digest that all share, so a crowd gets
// them only on request.
const CROWD = 100;

/** @typedef {import("./feed.js").EventFeed} EventFeed */

/** @param {EventFeed} feed */
function startedRounds({ event, digest }) {
  if (event.phase === "waiting" || event.cancelled) return 0;
  if (event.pace === "open") return event.rounds;
  return event.round === null ? (digest?.round ?? 0) : event.round - Number(event.paused);
}

/** The entries, and after them those of `more` that they lack. @template {{player: Player}} T @param {T[]} entries @param {(T | null)[]} more */
function joined(entries, more) {
  const lacking = more.filter(
    (each) => !entries.some(({ player }) => player.id === each?.player.id),
  );
  return [...entries, ...lacking.filter((each) => each !== null)];
}

/** @param {EventFeed} feed @param {(game: Placing) => unknown} watch @param {AbortSignal} signal */
export function resultsPanel(feed, watch, signal) {
  const body = h("div", { class: "stack" });
  const nextSignal = inTurn(signal);
  /** The round that the viewer chose, or 0 for the standings. @type {number | null} */
  let chosen = null;
  let wantsAll = false;
  /** @type {{entries: any[], buttons: Child} | null} */
  let page = null;
  let source = "";
  const tab = () => chosen ?? (stageOf(feed.event) === "round" ? Number(feed.event.round) : 0);

  /** What the digest has of the tab's list, if that is all to be shown. */
  function fromDigest() {
    const { digest } = feed;
    const round = tab();
    if (wantsAll || feed.entrants <= CROWD || (round && round !== feed.event.round)) return null;
    if (round && stageOf(feed.event) !== "round") return null;
    if (!digest || (round && round !== digest.round)) return [];
    return round ? joined(digest.leaders, digest.nearby) : joined(digest.top, [digest.you]);
  }

  function showAll() {
    wantsAll = true;
    feed.emit("change");
  }

  function draw() {
    const [round, brief] = [tab(), fromDigest()];
    const entries = brief ?? page?.entries;
    if (!entries) return fill(body);
    const { event } = feed;
    const deal = round && hasReplays(event, round) ? event.deals[round - 1] : null;
    const provisional = event.pace === "open" && !isOver(event) && startedRounds(feed) > 0;
    const list = () => {
      if (round) return roundTable(feed, round, entries, watch);
      return (startedRounds(feed) ? standingsTable : entrantList)(feed, entries);
    };
    const all = { class: "button quiet", onclick: showAll, "data-focus": "all" };
    fill(
      body,
      entries.length
        ? list()
        : h("p", { class: "empty" }, t(round ? "event.noGames" : "event.nobody")),
      brief ? h("button", all, t("event.showAll")) : page?.buttons,
      startedRounds(feed) > 0 &&
        h(
          "p",
          { class: "muted small" },
          deal && [
            h("a", { href: dealAddress(deal, event.variant) }, t("dealNumber", { deal })),
            ". ",
          ],
          t("event.pointsText"),
          provisional && ` ${t("event.provisional")}`,
        ),
    );
  }

  function load() {
    const round = tab();
    const route = fromDigest()
      ? ""
      : `/events/${feed.id}/${round ? `rounds/${round}` : "standings"}`;
    if (route === source) return;
    [source, page] = [route, null];
    const until = nextSignal();
    if (!route) return draw();
    /** @param {{entries: any[], you: any}} answer @param {Child} buttons */
    const show = ({ entries, you }, buttons) => {
      page = { entries: joined(entries, [you]), buttons };
      draw();
    };
    /** @param {Error} error */
    const failed = (error) => page || fill(body, h("p", { class: "empty" }, explain(error)));
    trackPages(route, PAGE_SIZE, until, show, { failed }).catch((error) => {
      if (!until.aborted) throw error;
    });
  }

  /** @param {number} round */
  const tabButton = (round) => {
    const onclick = () => {
      chosen = round;
      feed.emit("change");
    };
    const attributes = { "aria-pressed": round === tab(), "data-focus": `tab-${round}`, onclick };
    const words = round ? t("race.round", { round }) : t("event.standings");
    return h("button", { class: "button small", ...attributes }, words);
  };
  const tabs = () =>
    startedRounds(feed) > 0 &&
    Array.from({ length: startedRounds(feed) + 1 }, (_, round) => tabButton(round));
  const count = () => t("event.entrants", { count: feed.entrants });

  let stage = stageOf(feed.event);
  const follow = () => {
    if (stage !== (stage = stageOf(feed.event))) chosen = null;
    load();
    if (page) draw();
  };
  const update = () => {
    load();
    if (!source) draw();
  };
  feed.on("event", follow, signal);
  feed.on("change", update, signal);
  update();
  return h(
    "section",
    { class: "panel stack event-results" },
    following(h("h2"), feed, signal, count, count),
    following(
      h("div", { class: "event-tabs" }),
      feed,
      signal,
      () => [tab(), startedRounds(feed)],
      tabs,
    ),
    body,
  );
}
