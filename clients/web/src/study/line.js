/** The page for a line that nobody played here: an imported solution, or the solver's own. */

import { reducedMotion } from "../app/settings.js";
import { t } from "../i18n/language.js";
import { Game } from "../rules/game.js";
import { h } from "../old/dom.js";
import { moveList } from "./moves.js";
import { Playback } from "./playback.js";
import { Recording } from "./recording.js";
import {
  copyGameButton,
  dealLine,
  playbackGallery,
  playDealButton,
  resultLine,
  showStage,
} from "./stage.js";
import { transport } from "./transport.js";

/**
 * @param {PageContext} context @param {string} title
 * @param {{deal: number, variant: VariantName, commands: string[]}} line @param {Child} wayBack
 */
export function showLine({ main, signal }, title, line, wayBack) {
  const { deal, variant, commands } = line;
  const game = Game.dealt(deal, variant);
  const playback = new Playback(Recording.ofLine(title, game, commands), signal);
  const summary = h(
    "section",
    { class: "panel stack" },
    h("p", { class: "tally-line" }, resultLine(game.tally)),
    game.tally.status === "playing" && h("p", { class: "muted small" }, t("import.unfinished")),
    h(
      "div",
      { class: "row" },
      copyGameButton(deal, variant, commands),
      playDealButton(deal, variant),
      wayBack,
    ),
  );
  showStage(main, {
    title,
    subtitle: dealLine(line),
    gallery: playbackGallery(playback, signal),
    controls: transport(playback, signal),
    notes: [summary, moveList(playback, signal)],
  });
  if (!reducedMotion()) playback.play();
}
