/** The TV's picture: a caption over a live room's boards, or over an exhibition's. */

import { every } from "../app/timers.js";
import { formatClock, t } from "../i18n/language.js";
import { socket } from "../net/socket.js";
import { Gallery } from "../room/gallery.js";
import { nameInText, winnerOf } from "../room/standings.js";
import { isDecided } from "../room/terms.js";
import { Playback } from "../study/playback.js";
import { Recording } from "../study/recording.js";
import { playbackGallery } from "../study/stage.js";
import { iconButton } from "../old/buttons.js";
import { fill, h } from "../old/dom.js";
import { icon } from "../old/icons.js";
import { isLive, raceName } from "./listing.js";

// Bots think as long as people do, which is dull to watch.
const EXHIBITION_WAIT_MILLISECONDS = 1500;

/** @param {Room} room */
function headline(room) {
  if (room.phase === "lobby") return t("tv.lobby");
  const winner = winnerOf(room);
  if (winner) return t("tv.winner", { name: nameInText(winner.player) });
  if (isDecided(room)) return t("decided.draw");
  const hidden = room.phase === "playing" && !room.seats.some(({ board }) => board);
  const deal = room.deal && t("dealNumber", { deal: room.deal });
  return [room.options.title, deal, raceName(room), hidden && t("tv.progressOnly")]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Room} room */
function timeLeft({ phase, starts_at, ends_at }) {
  if (phase === "countdown" && starts_at) {
    return t("tv.startsIn", { seconds: Math.max(1, Math.ceil((starts_at - socket.now()) / 1000)) });
  }
  return phase === "playing" && ends_at ? [icon("clock"), formatClock(ends_at - socket.now())] : "";
}

export class Screen {
  #badge = h("span", { class: "badge", hidden: true });
  #headline = h("p", { class: "grow", role: "status" });
  #details = h("div", { class: "row details small" });
  #picture = h("div");
  element = h(
    "div",
    { class: "tv" },
    h("div", { class: "caption" }, this.#badge, this.#headline, this.#details),
    this.#picture,
  );

  /** @param {import("../room/feed.js").RoomFeed} feed @param {AbortSignal} signal */
  showLive(feed, signal) {
    const gallery = new Gallery();
    const clock = h("span", { role: "timer" });
    const watchers = h("span");
    const link = h("a", { class: "on-site", href: `/room/${feed.id}?watch` }, t("tv.openRoom"));
    /** @param {Played} [moved] */
    const show = (moved) => {
      const { room, presence } = feed;
      const connected = room.seats.map((seat) => room.phase === "ended" || feed.isConnected(seat));
      gallery.show(room.seats, { moved, connected });
      this.#say(headline(room));
      this.#badge.hidden = !isLive(room);
      fill(clock, timeLeft(room));
      fill(watchers, presence && [icon("eye"), t("watchers", { count: presence.watchers })]);
    };
    feed.on("played", show, signal);
    for (const type of ["room", "progress", "presence"]) feed.on(type, () => show(), signal);
    every(250, signal, () => fill(clock, timeLeft(feed.room)));
    this.#tune("live", gallery.element, [clock, watchers, link]);
    this.element.dataset.room = feed.id;
    show();
  }

  /** Returns the running playback. @param {Room} room @param {AbortSignal} signal */
  showExhibition(room, signal) {
    const playback = new Playback(Recording.ofRoom(room), signal);
    playback.longestWait = EXHIBITION_WAIT_MILLISECONDS;
    const control = h("span", { class: "on-site" });
    const showControl = () => {
      const name = playback.playing ? "pause" : "play";
      const button = iconButton(name, t(`playback.${name}`), () => {
        playback.toggle();
        showControl();
      });
      button.dataset.focus = "toggle";
      fill(control, button);
    };
    this.#tune("exhibition", playbackGallery(playback, signal).element, control);
    this.explainExhibition(false);
    playback.on("end", () => fill(control), signal);
    playback.play();
    showControl();
    return playback;
  }

  /** @param {boolean} idle whether there are live races, in which nobody moves */
  explainExhibition(idle) {
    this.#say(t(idle ? "tv.exhibitionIdle" : "tv.exhibitionWhy"));
  }

  /** @param {string} text */
  showMessage(text) {
    this.#tune("none", null, null);
    this.#say(text);
  }

  /** @param {"live" | "exhibition" | "none"} programme @param {Child} picture @param {Child} details */
  #tune(programme, picture, details) {
    this.element.dataset.programme = programme;
    delete this.element.dataset.room;
    this.#badge.hidden = programme === "none";
    fill(this.#badge, programme !== "none" && t(`tv.${programme}`));
    fill(this.#details, details);
    fill(this.#picture, picture);
  }

  /** A live region repeats whatever is written to it. @param {string} text */
  #say(text) {
    if (this.#headline.textContent !== text) this.#headline.textContent = text;
  }
}
