/** Beside a table: ghosts of those who played the deal before, and those who play it now. */

import { browserStore } from "../app/storage.js";
import { askUntilDone, every } from "../app/timers.js";
import { locale, t } from "../i18n/language.js";
import { identity } from "../net/identity.js";
import { api } from "../old/api.js";
import { socket } from "../net/socket.js";
import { trackAside } from "../old/track.js";
import { fill, h } from "../old/dom.js";
import { progressOf } from "../old/figures.js";
import { icon } from "../old/icons.js";
import { progressAt, standingIn } from "./pace.js";
import { Pack } from "./pack.js";

const ROWS = 4;

/** @typedef {import("../room/feed.js").RoomFeed} RoomFeed */
/** @typedef {{player: Player, tally: Tally, kind?: SeatKind}} LivePlayer */
/** @typedef {(show: (players: LivePlayer[]) => void, signal: AbortSignal) => void} FollowLive */

/** @param {Field} field @param {number} progress @param {number} seconds */
function lineOf(field, progress, seconds) {
  if (!field.sample.length) return field.total ? "" : t("field.first");
  const standing = standingIn(field, progress, seconds);
  const total = standing.total.toLocaleString(locale());
  const key = "place" in standing ? "field.place" : "field.share";
  return t(key, { ...standing, total });
}

/** The ghosts are fetched once, so that they stay the same for the whole game. @param {RoomFeed} feed @param {string} route @param {FollowLive} followLive @param {AbortSignal} signal */
function run(feed, route, followLive, signal) {
  const pack = new Pack();
  /** @type {Field | null} */
  let field = null;
  /** @type {LivePlayer[]} */
  let live = [];
  function show() {
    const { room, seat } = feed;
    if (!field || !seat) return;
    const seconds = seat.time ?? (socket.now() - Number(room.starts_at)) / 1000;
    const progress = progressOf(seat.tally);
    const taken = [identity()?.id, ...field.ghosts.map(({ player }) => player.id)];
    const others = live.filter(({ player }) => !taken.includes(player.id));
    const runners = [
      ...field.ghosts.slice(0, ROWS - Math.min(1, others.length)).map((ghost) => ({
        player: ghost.player,
        kind: ghost.kind,
        label: t(`field.${ghost.role}`),
        progress: progressAt(ghost.trace, seconds),
      })),
      ...others.map(({ player, kind = "human", tally }) => ({
        player,
        kind,
        label: t("field.live"),
        progress: progressOf(tally),
      })),
    ];
    const own = { player: null, kind: seat.kind, label: "", progress };
    pack.show(lineOf(field, progress, seconds), [own, ...runners.slice(0, ROWS)]);
  }
  void askUntilDone(signal, async () => {
    field = await api(route, { signal });
    show();
    return true;
  });
  followLive((players) => (live = players), signal);
  feed.on("change", show, signal);
  every(500, signal, show);
  return pack;
}

/** @param {RoomFeed} feed @param {string} route of the field @param {FollowLive} followLive @param {AbortSignal} signal */
export function fieldBeside(feed, route, followLive, signal) {
  const element = h("div", { class: "the-field" });
  let running = new AbortController();
  signal.addEventListener("abort", () => running.abort());
  function show() {
    running.abort();
    running = new AbortController();
    const on = !browserStore.read("field-off");
    const onclick = () => {
      browserStore.write("field-off", on || null);
      show();
    };
    const label = t(on ? "field.hide" : "field.show");
    const attributes = { class: "field-switch", title: label, "data-focus": "field", onclick };
    const pack = on ? run(feed, route, followLive, running.signal) : null;
    const button = on
      ? h("button", { ...attributes, "aria-label": label }, icon("close"))
      : h("button", attributes, icon("ghost"), label);
    fill(element, h("div", { class: "pack-head" }, pack?.line, button), pack?.list);
  }
  show();
  return element;
}

/** @param {RoomFeed} feed of a game on a day's deal @param {AbortSignal} signal */
export function dailyField(feed, signal) {
  const day = `/daily/${feed.room.day}`;
  /** @type {FollowLive} */
  const followLive = (show, until) =>
    trackAside(`${day}/live`, until, ({ runners }) => show(runners));
  return fieldBeside(feed, `${day}/field`, followLive, signal);
}
