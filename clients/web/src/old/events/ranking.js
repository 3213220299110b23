/** A list whose rows slide to their new places. Styles: css/projector.css. */

import { fill, h } from "../../old/dom.js";
import { progressBar, setProgressBar } from "../../old/figures.js";
import { playerName } from "../../old/player.js";

/**
 * @typedef {object} Line
 * @property {number} place
 * @property {Player} player
 * @property {SeatKind} kind
 * @property {number} share of the bar, from 0 to 100
 * @property {string} figure
 * @property {boolean} [won]
 */

export class Ranking {
  element = h("div", { class: "ranking", role: "list" });
  /** @type {Map<string, {row: HTMLElement, bar: HTMLElement, words: HTMLElement}>} */
  #rows = new Map();

  /** @param {Line[]} lines */
  show(lines) {
    const gone = this.#rows;
    this.#rows = new Map();
    this.element.style.setProperty("--rows", String(lines.length));
    lines.forEach(({ place, player, kind, share, figure, won }, index) => {
      const parts = gone.get(player.id) ?? this.#newRow();
      gone.delete(player.id);
      this.#rows.set(player.id, parts);
      parts.row.style.setProperty("--index", String(index));
      parts.row.classList.toggle("won", Boolean(won));
      setProgressBar(parts.bar, { home: 0, progress: share });
      fill(parts.words, h("b", null, place), playerName(player, kind), h("span", null, figure));
    });
    for (const { row } of gone.values()) row.remove();
  }

  #newRow() {
    const [bar, words] = [progressBar(null), h("div")];
    bar.setAttribute("aria-hidden", "true");
    const row = h("div", { role: "listitem" }, bar, words);
    this.element.append(row);
    return { row, bar, words };
  }
}
