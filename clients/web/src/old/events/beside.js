/** What an entrant has beside their table. */

import { fieldBeside } from "../../field/field.js";
import { Pack } from "../../field/pack.js";
import { t } from "../../i18n/language.js";
import { identity } from "../../net/identity.js";
import { actionButton } from "../../old/buttons.js";
import { openDialog } from "../../old/dialog.js";
import { h } from "../../old/dom.js";
import { progressOf } from "../../old/figures.js";
import { icon } from "../../old/icons.js";
import { eventClock, isOver, isRunning } from "./course.js";
import { hostControls } from "./hosting.js";
import { inTurn } from "./redrawing.js";

/** @typedef {import("./feed.js").EventFeed} EventFeed */
/** @typedef {import("../../room/feed.js").RoomFeed} RoomFeed */

/** The viewer's place in a live round, and those just ahead and behind. @param {EventFeed} feed @param {AbortSignal} signal */
function neighbours(feed, signal) {
  const pack = new Pack();
  function show() {
    const { event, digest, own } = feed;
    if (isOver(event)) return pack.show(event.daily ? t("event.playOn") : "", []);
    if (event.paused) return;
    const round = t("event.roundOf", { round: Number(event.round), rounds: event.rounds });
    if (!own || digest?.round !== event.round) return pack.show(round, []);
    const place = t("event.placeOf", { place: own.place, total: digest.dealt });
    const runners = digest.nearby.map(({ player, kind, place, tally }) => ({
      player: player.id === identity()?.id ? null : player,
      kind,
      label: t("event.nth", { place }),
      progress: progressOf(tally),
    }));
    pack.show(event.rounds > 1 ? `${place} · ${round}` : place, runners);
  }
  feed.on("change", show, signal);
  show();
  // A game on the day's deal has no time limit of its own for the table to show.
  const clock = feed.event.daily && eventClock(feed, signal);
  const nextSignal = inTurn(signal);
  const steer = () => {
    const dialog = openDialog(t("event.controls"), hostControls(feed, nextSignal()));
    signal.addEventListener("abort", () => dialog.close());
  };
  const named = {
    class: "field-switch",
    "aria-label": t("event.controls"),
    title: t("event.controls"),
  };
  const controls = feed.isHost && actionButton(named, steer, icon("people"));
  return h(
    "div",
    { class: "the-field" },
    h("div", { class: "pack-head" }, pack.line, clock, controls),
    pack.list,
  );
}

/** @param {EventFeed} feed @param {RoomFeed} room @param {AbortSignal} signal */
export function besideTable(feed, room, signal) {
  if (feed.event.pace === "live") return neighbours(feed, signal);
  const round = feed.event.played + 1;
  /** @type {import("../../field/field.js").FollowLive} */
  const followLive = (show, until) => {
    const tell = () => {
      const { digest } = feed;
      const games = digest?.round === round ? [...digest.nearby, ...digest.leaders] : [];
      show([...new Map(games.filter(isRunning).map((game) => [game.room, game])).values()]);
    };
    feed.on("standings", tell, until);
    tell();
  };
  return fieldBeside(room, `/events/${feed.id}/rounds/${round}/field`, followLive, signal);
}
