/** A line and a few bars beside a table. Styles: css/field.css. */

import { t } from "../i18n/language.js";
import { fill, h } from "../old/dom.js";
import { progressBar, setProgressBar } from "../old/figures.js";
import { nameOf } from "../old/player.js";

/**
 * @typedef {object} Runner
 * @property {Player | null} player null for the viewer
 * @property {SeatKind} kind
 * @property {string} label
 * @property {number} progress
 */

export class Pack {
  line = h("p", { class: "pack-line" });
  list = h("ul", { class: "pack", "aria-label": t("race.racers") });
  /** The bars keep their nodes, so that they grow smoothly. @type {Map<string, {row: HTMLElement, bar: HTMLElement, words: HTMLElement}>} */
  #rows = new Map();
  #shown = "";

  /** @param {string} line @param {Runner[]} runners */
  show(line, runners) {
    if (this.#shown === (this.#shown = JSON.stringify([line, runners]))) return;
    this.line.textContent = line;
    const before = [...this.#rows.keys()].join();
    this.#rows = new Map(runners.map((runner) => [runner.player?.id ?? "", this.#row(runner)]));
    const rows = [...this.#rows.values()].map(({ row }) => row);
    if ([...this.#rows.keys()].join() !== before || !this.list.hasChildNodes())
      fill(this.list, rows);
  }

  /** @param {Runner} runner */
  #row({ player, kind, label, progress }) {
    const known = this.#rows.get(player?.id ?? "");
    const { bar, words } = known ?? { bar: progressBar(null, player ? 7 : 1), words: h("div") };
    const row = known?.row ?? h("li", { class: !player && "own" }, words, bar);
    const name = player ? nameOf(player) : t("race.you");
    fill(
      words,
      h("bdi", { title: name }, kind === "bot" ? `${name} (${t("kind.bot")})` : name),
      h("span", null, label),
      h("b", null, `${progress}%`),
    );
    setProgressBar(bar, { home: 0, progress });
    return { row, bar, words };
  }
}
