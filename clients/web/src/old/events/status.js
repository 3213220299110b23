/** The top of an event's page: what is happening, and the one thing that the viewer can do. */

import { explain, t } from "../../i18n/language.js";
import { failedWith } from "../../net/errors.js";
import { formatLimit } from "../../room/terms.js";
import { actionButton } from "../../old/buttons.js";
import { h } from "../../old/dom.js";
import { namePrompt } from "../../old/name-prompt.js";
import {
  eventClock,
  formatPoints,
  headline,
  isOver,
  isRunning,
  shortResult,
  stageOf,
} from "./course.js";
import { following } from "./redrawing.js";

/** @typedef {import("./feed.js").EventFeed} EventFeed */
/** @typedef {import("./games.js").OwnGames} OwnGames */

const MAIN = { class: "button primary large", "data-focus": "main" };

/** Whether the viewer has seen the boards of the only round that is left. @param {EventInfo} event */
const hasNoRoundLeft = ({ first_round, rounds }) => first_round > rounds;

/** What the viewer should know of their own part. @param {EventFeed} feed @param {OwnGames} games */
function advice({ event }, { refusal }) {
  const stage = stageOf(event);
  if (event.removed) return t("event.removed");
  if (isOver(event)) return null;
  if (refusal) return failedWith(refusal, "daily_deal") ? t("event.attemptUsed") : explain(refusal);
  if (hasNoRoundLeft(event)) return t("event.peekedLast");
  if (event.first_round > (event.round ?? 1)) return t("event.peeked");
  if (stage === "open") {
    return event.played < event.rounds
      ? t("event.openText", { limit: formatLimit(event.time_limit) })
      : t("event.allPlayed");
  }
  if (event.entered) {
    if (event.pace === "open") return t("event.enteredOpen");
    const isLast = stage === "round" && event.round === event.rounds;
    return t(isLast ? "event.enteredLast" : "event.entered");
  }
  if (event.daily) return t("event.dailyText");
  return t(stage === "round" ? "event.lateText" : "event.inviteText");
}

/** @param {EventFeed} feed */
function ownResult({ event, digest, own }) {
  const lines = [];
  if (own && !isRunning(own) && event.phase !== "ended") {
    const values = { round: Number(digest?.round), result: shortResult(own, event) };
    lines.push(t(own.tally.status === "won" ? "event.ownWin" : "event.ownEnd", values));
  }
  if (digest?.you?.points && (isOver(event) || (own && !isRunning(own)) || event.paused)) {
    const { rank, points } = digest.you;
    const values = { rank, total: digest.total, points: formatPoints(points) };
    lines.push(t(event.phase === "ended" ? "event.finalRank" : "event.ownRank", values));
  }
  return lines;
}

/** @param {EventFeed} feed @param {OwnGames} games @param {() => Promise<boolean>} saveName */
function actions(feed, games, saveName) {
  const { event, own } = feed;
  if (isOver(event)) {
    const unfinished = event.daily && own?.tally.status === "playing";
    return unfinished && h("a", { ...MAIN, href: `/room/${own.room}` }, t("event.ownGame"));
  }
  if (event.removed || hasNoRoundLeft(event) || (games.refusal && !event.entered)) return null;
  const stage = stageOf(event);
  const go = async () => {
    if (!(await saveName())) return;
    if (!feed.event.entered) await games.enter();
    if (stage === "open") await games.playNext();
  };
  const round = event.played + 1;
  const play = event.rounds === 1 ? t("event.play") : t("event.playRound", { round });
  const unplayed = !event.played && !own && stage !== "round";
  const withdraw = () => feed.send("DELETE", "/entry");
  return [
    stage === "open"
      ? round <= event.rounds && actionButton(MAIN, go, play)
      : !event.entered && actionButton(MAIN, go, t(feed.isHost ? "event.playToo" : "event.enter")),
    event.entered &&
      unplayed &&
      actionButton({ class: "button small" }, withdraw, t("event.withdraw")),
  ];
}

/** @param {EventFeed} feed @param {OwnGames} games @param {AbortSignal} signal */
export function statusPanel(feed, games, signal) {
  const name = namePrompt(undefined, signal);
  const buttons = h("div", { class: "row centre event-actions" });
  // Enter in the name's field does what the main button does.
  const form = h("div", { class: "event-name" }, name.element);
  form.addEventListener(
    "submit",
    (submission) => {
      const main = buttons.querySelector("button.primary");
      if (feed.event.entered || stageOf(feed.event) === "open" || !(main instanceof HTMLElement))
        return;
      submission.preventDefault();
      submission.stopPropagation();
      main.click();
    },
    { capture: true },
  );
  const showForm = () => {
    form.hidden = isOver(feed.event) || feed.event.removed;
    form.classList.toggle("entering", !feed.event.entered);
  };
  feed.on("event", showForm, signal);
  showForm();
  games.on("refusal", () => feed.emit("change"), signal);
  /** @param {HTMLElement} element @param {() => string | null | string[]} words */
  const line = (element, words) =>
    following(element, feed, signal, words, () =>
      [words() ?? []].flat().map((text) => h("span", null, text)),
    );
  return h(
    "section",
    { class: "panel felt event-status" },
    line(h("h2", { "aria-live": "polite" }), () => headline(feed.event)),
    eventClock(feed, signal),
    line(h("p", { class: "event-own" }), () => ownResult(feed)),
    line(h("p", { class: "muted" }), () => advice(feed, games)),
    form,
    following(
      buttons,
      feed,
      signal,
      () => [feed.event, feed.own?.room, feed.own?.tally.status, games.refusal],
      () => actions(feed, games, name.save),
    ),
  );
}
