/** A playback's boards, and the page's frame around them. Its styles are in css/study.css. */

import { formatDay, t } from "../i18n/language.js";
import { Gallery } from "../room/gallery.js";
import { dealAddress } from "../room/terms.js";
import { gameText } from "../rules/game.js";
import { fill, h } from "../old/dom.js";
import { icon } from "../old/icons.js";
import { copyText } from "../old/share.js";

/** Boards that follow a playback. @param {import("./playback.js").Playback} playback @param {AbortSignal} signal */
export function playbackGallery(playback, signal) {
  // The places' names explain the notation in a single game's list of moves.
  const gallery = new Gallery({ labels: playback.recording.size === 1 });
  /** @param {number} before */
  const show = (before) => {
    const { index, recording } = playback;
    const moved = (index === before + 1 && recording.moveAt(index)) || undefined;
    const animate = playback.playing || Math.abs(index - before) === 1;
    gallery.show(recording.seatsAt(index), { moved, animate });
  };
  playback.on("move", show, signal);
  show(NaN);
  return gallery;
}

/** "Deal #617 · Baker’s Game · Daily FreeCell, 3 May". @param {{deal: number | null, variant: VariantName, day?: string | null}} game */
export function dealLine({ deal, variant, day }) {
  const kind = day ? `${t("dailyGame")}, ${formatDay(day)}` : t(`variant.${variant}`);
  return deal ? `${t("dealNumber", { deal })} · ${kind}` : kind;
}

/** Says that the first moves of a practice game were played in another. @param {Room} room */
export function practiceNote({ purpose, practice_from }) {
  if (purpose !== "practice") return null;
  const note = practice_from
    ? t("replay.practiceFrom", { seq: practice_from })
    : t("replay.practiceText");
  return h("p", { class: "small" }, h("span", { class: "badge" }, t("replay.practice")), " ", note);
}

/** "Won · 41 moves · 1138 points". @param {Tally} tally */
export function resultLine({ status, home, moves, undos, hints, score }) {
  const parts = [
    status === "won" ? t("status.won") : t("cardsHome", { count: home }),
    t("moves", { count: moves }),
    undos && t("undos", { count: undos }),
    hints && t("hints", { count: hints }),
    t("points", { count: score }),
  ];
  return parts.flatMap((part) => (part ? part.replaceAll(" ", "\u00a0") : [])).join(" · ");
}

/** @param {import("../old/icons.js").IconName} name @param {string} label @param {string} href */
export function linkButton(name, label, href) {
  return h("a", { class: "button small", href }, icon(name), label);
}

/** @param {number} deal @param {VariantName} variant @param {string[]} commands */
export function copyGameButton(deal, variant, commands) {
  const onclick = () => copyText(gameText(deal, variant, commands));
  return h("button", { class: "button small", onclick }, icon("copy"), t("replay.copy"));
}

/** @param {number} deal @param {VariantName} variant */
export function playDealButton(deal, variant) {
  return linkButton("cards", t("replay.playDeal"), dealAddress(deal, variant));
}

/**
 * One board has its notes beside it, and several have them below.
 * @param {HTMLElement} main
 * @param {{title: string, subtitle: string, gallery: Gallery, controls: HTMLElement, notes: Child}} parts
 */
export function showStage(main, { title, subtitle, gallery, controls, notes }) {
  fill(
    main,
    h(
      "div",
      { class: gallery.frames.size > 1 ? "study several" : "study single" },
      h("header", null, h("h1", null, title), h("p", { class: "muted small" }, subtitle)),
      h("div", { class: "screen" }, gallery.element, controls),
      h("div", { class: "notes" }, notes),
    ),
  );
}
