/** An ended game or race, in its real timing. `?seat=N` enlarges a board; `?par` shows our line. */

import { setTitle } from "../old/router.js";
import { formatTime, t } from "../i18n/language.js";
import { reportButton } from "../moderation/report.js";
import { api } from "../old/api.js";
import { standingBadge } from "../room/gallery.js";
import { bookmark } from "../study/bookmark.js";
import { showLine } from "../study/line.js";
import { moveList } from "../study/moves.js";
import { fetchPar, parLine } from "../study/par.js";
import { Playback } from "../study/playback.js";
import { progressChart } from "../study/progress-chart.js";
import { Recording } from "../study/recording.js";
import {
  copyGameButton,
  dealLine,
  linkButton,
  playbackGallery,
  playDealButton,
  practiceNote,
  resultLine,
  showStage,
} from "../study/stage.js";
import { skipWaitsSwitch, transport } from "../study/transport.js";
import { fill, h, stylesheet } from "../old/dom.js";
import { icon } from "../old/icons.js";
import { notice } from "../old/notice.js";
import { nameOf, playerName } from "../old/player.js";
import { shareText } from "../old/share.js";

/** @param {Seat | undefined} seat */
const hasEnded = (seat) => Boolean(seat?.tally) && seat?.tally?.status !== "playing";

/** Whether this viewer may ask for the par and reviews. @param {Room} room */
const mayStudy = (room) => room.phase === "ended" || hasEnded(room.seats[room.you ?? -1]);

/** Each ended game, best first, with what can be done with it. @param {Room} room */
function results(room) {
  const { deal, variant } = room;
  const ended = [...room.seats.entries()].filter(([, seat]) => hasEnded(seat));
  ended.sort(([, one], [, other]) => (one.place ?? Infinity) - (other.place ?? Infinity) || 0);
  const items = ended.map(([index, seat]) => {
    const review = linkButton("chart", t("review.title"), `/review/${room.room}/${index}`);
    review.classList.add("primary");
    const game = `${room.room}&seat=${index}`;
    const isPractice = room.purpose === "practice";
    // In a race, each row would otherwise have the same offer.
    const challenges = !isPractice && (room.mode === "solo" || index === room.you);
    return h(
      "li",
      { class: `series-${index}`, "data-seat": index },
      h(
        "div",
        { class: "row" },
        room.mode === "race" && h("span", { class: "swatch" }),
        playerName(seat.player, seat.kind, { link: true }),
        room.mode === "race" && standingBadge(seat, true),
        reportButton(seat.player, { room: room.room, kind: seat.kind }),
      ),
      seat.tally && h("p", { class: "tally-line small" }, resultLine(seat.tally)),
      h(
        "div",
        { class: "row", role: "group", "aria-label": nameOf(seat.player) },
        seat.commands && mayStudy(room) && review,
        !isPractice && linkButton("ghost", t("replay.ghost"), `/race?ghost=${game}`),
        challenges && linkButton("people", t("replay.challenge"), `/events?challenge=${game}`),
        deal && seat.commands && copyGameButton(deal, variant, seat.commands),
      ),
    );
  });
  return items.length > 0 && h("ul", { class: "ended-games" }, items);
}

/** @param {Playback} playback @param {AbortSignal} signal */
function raceChart(playback, signal) {
  const chart = progressChart(playback.recording, (time) => playback.seekTime(time));
  playback.on("tick", () => chart.setCursor(playback.time), signal);
  return h("section", { class: "panel stack" }, h("h2", null, t("replay.chart")), chart.element);
}

/** Nothing may be shown yet; today's games can still be raced as ghosts. @param {Room} room */
function withheld(room) {
  const live = h(
    "a",
    { class: "button primary", href: `/room/${room.room}?watch` },
    t("replay.live"),
  );
  if (room.hidden !== "daily" || !room.seats.some(hasEnded)) {
    return room.phase === "ended"
      ? notice(t("replay.nothing"))
      : notice(t("error.not_ended"), live);
  }
  return notice(
    t("replay.hidden"),
    h("p", { class: "muted" }, t("replay.hiddenWhy")),
    h("section", { class: "panel" }, results(room)),
    h("a", { class: "button primary", href: "/daily" }, t("replay.playDaily")),
  );
}

/** @param {PageContext} context @param {Room} room @param {number} deal */
async function showPar(context, room, deal) {
  setTitle(t("replay.par"));
  const { verdict, commands } = await fetchPar(room.room, context.signal);
  const back = linkButton("previous", t("review.back"), `/replay/${room.room}`);
  if (commands) showLine(context, t("replay.par"), { ...room, deal, commands }, back);
  else fill(context.main, notice(t(`replay.par.${verdict ?? "unknown"}`), back));
}

/** @param {PageContext} context */
export default async function replayPage(context) {
  const { main, params, query, signal } = context;
  setTitle(t("replay.title"));
  /** @type {[Room, ...unknown[]]} */
  const [room] = await Promise.all([
    api(`/rooms/${params.room}`, { signal }),
    stylesheet("gallery"),
    stylesheet("study"),
  ]);
  signal.throwIfAborted();
  const recording = Recording.ofRoom(room);
  if (!room.deal || !recording.size) return fill(main, withheld(room));
  if (query.has("par")) return showPar(context, room, room.deal);

  const playback = new Playback(recording, signal);
  const left = bookmark("replay", `${room.room}/${room.v}`, signal, () => playback.index);
  playback.seek(left || (room.practice_from ?? 0));

  const share = () => shareText(`${location.origin}/replay/${room.room}`);
  const summary = h(
    "section",
    { class: "panel stack" },
    practiceNote(room),
    results(room),
    mayStudy(room) && parLine(room.room, signal),
    h(
      "div",
      { class: "row" },
      room.phase !== "ended" &&
        linkButton("eye", t("replay.stillLive"), `/room/${room.room}?watch`),
      playDealButton(room.deal, room.variant),
      h("button", { class: "button small", onclick: share }, icon("share"), t("replay.share")),
    ),
    skipWaitsSwitch(playback),
  );
  const gallery = playbackGallery(playback, signal);
  const several = recording.size > 1;
  if (several && query.has("seat")) gallery.frames.get(Number(query.get("seat")))?.button.click();
  const date = formatTime(room.starts_at ?? 0, { dateStyle: "short" });
  showStage(main, {
    title: t("replay.title"),
    subtitle: room.day ? dealLine(room) : `${dealLine(room)} · ${date}`,
    gallery,
    controls: transport(playback, signal, { timed: true }),
    notes: [summary, several ? raceChart(playback, signal) : moveList(playback, signal)],
  });
}
