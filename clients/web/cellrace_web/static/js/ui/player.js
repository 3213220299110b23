/** A player's name, wherever it shows. */

import { t } from "../i18n/language.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

/** A name, with the label that a bot or a ghost always wears. @param {Player} player @param {SeatKind} [kind] @param {{link?: boolean}} [options] */
export function playerName(player, kind = "human", { link = false } = {}) {
  const name = h("bdi", null, player.name);
  const linked = { href: `/player/${player.id}`, "data-focus": `player-${player.id}` };
  return h(
    "span",
    { class: "player" },
    link && kind === "human" ? h("a", linked, name) : name,
    kind !== "human" && h("span", { class: "badge" }, icon(kind), t(`kind.${kind}`)),
  );
}
