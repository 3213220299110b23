/** One ended game beside the solver's view of each of its positions. */

import { setTitle } from "../old/router.js";
import { explain, t } from "../i18n/language.js";
import { RequestError } from "../net/errors.js";
import { api } from "../old/api.js";
import { bookmark } from "../study/bookmark.js";
import { markList, neededChart, positionPanel } from "../study/findings.js";
import { Reviewer } from "../study/reviewer.js";
import { searched } from "../study/search.js";
import {
  dealLine,
  linkButton,
  playbackGallery,
  practiceNote,
  resultLine,
  showStage,
} from "../study/stage.js";
import { transport } from "../study/transport.js";
import { fill, h, stylesheet } from "../old/dom.js";

/** @typedef {import("../study/reviewer.js").Review} Review */

/** @param {Room} room @param {number} index */
function endedGame(room, index) {
  const seat = room.seats[index];
  if (!seat) throw new RequestError("not_found");
  const { deal } = room;
  const { tally, commands } = seat;
  if (tally && tally.status !== "playing" && deal && commands) return { seat, deal, tally };
  throw new RequestError(room.hidden === "daily" ? "daily_deal" : "not_ended");
}

/**
 * Show the search's progress, its first rough result, and then what it found.
 * @param {HTMLElement} element @param {Reviewer} reviewer @param {string} path
 * @param {AbortSignal} signal @param {() => void} onFound
 */
async function showFindings(element, reviewer, path, signal, onFound) {
  const bar = h("progress", { "aria-label": t("review.title") });
  const count = h("p", { class: "muted small" }, t("review.starting"));
  const working = h("div", { class: "working" }, bar, count);
  fill(element, working);
  /** @param {Review} review */
  const show = (review) => {
    reviewer.review = review;
    const isDone = review.state === "done";
    fill(
      element,
      review.positions.some(({ line }) => line) && neededChart(reviewer, review, signal),
      (isDone || review.marks.length > 0) && markList(reviewer, review, signal),
      !isDone && working,
    );
    onFound();
  };
  /** @param {Review} review */
  const onWorking = (review) => {
    if (!review.positions.length) return;
    Object.assign(bar, { max: review.total, value: review.done });
    fill(
      count,
      t("review.rough"),
      " ",
      t("review.working", { done: review.done, count: review.total }),
    );
    // It is drawn once, so that nothing moves under the reader's hand until the end.
    if (!reviewer.review) show(review);
  };
  try {
    show(await searched(path, signal, onWorking));
  } catch (error) {
    if (signal.aborted) return;
    const tooLong = error instanceof RequestError && error.code === "too_large";
    const why = tooLong ? t("review.tooLong") : explain(error);
    fill(element, h("p", { class: "problem", role: "alert" }, why));
  }
}

/** @param {PageContext} context */
export default async function reviewPage({ main, params, signal }) {
  setTitle(t("review.title"));
  /** @type {[Room, ...unknown[]]} */
  const [room] = await Promise.all([
    api(`/rooms/${params.room}`, { signal }),
    stylesheet("gallery"),
    stylesheet("study"),
  ]);
  signal.throwIfAborted();
  const index = Number(params.seat);
  const { seat, deal, tally } = endedGame(room, index);
  const reviewer = new Reviewer(deal, room.variant, seat, signal);
  const { playback } = reviewer;
  playback.seek(bookmark("review", `${room.room}/${index}`, signal, () => reviewer.seq));
  const gallery = playbackGallery(playback, signal);
  const controls = transport(playback, signal);
  const position = positionPanel(reviewer, { room: room.room, seat: index });

  const showPosition = () => {
    position.show();
    const onLine = reviewer.branch !== null;
    const next = (onLine || reviewer.mark) && playback.recording.moveAt(playback.index + 1);
    gallery.element.classList.toggle("on-line", onLine);
    gallery.frames.get(0)?.view.light(next ? next.steps[0] : null);
  };
  playback.on("move", showPosition, signal);

  const findings = h("div", { class: "findings" });
  const replay = linkButton("play", t("replay.title"), `/replay/${room.room}`);
  showStage(main, {
    title: t("review.title"),
    subtitle: dealLine(room),
    gallery,
    controls,
    notes: [
      position.element,
      h("section", { class: "panel" }, h("h2", null, t("review.chart")), findings),
      practiceNote(room),
      h(
        "div",
        { class: "spread" },
        h("p", { class: "tally-line small" }, resultLine(tally)),
        replay,
      ),
    ],
  });
  // On a phone the mistakes lie below the board that they change.
  main.addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest("[data-mark], .assessment button"))) return;
    for (const part of [controls, gallery.element]) part.scrollIntoView({ block: "nearest" });
  });
  showPosition();
  const path = `/rooms/${room.room}/seats/${index}/review`;
  void showFindings(findings, reviewer, path, signal, showPosition);
}
