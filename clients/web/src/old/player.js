/** A player's name, wherever it shows. */

import { hasWords, t } from "../i18n/language.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

/** The name as text. The server's own bots and the deleted are named in the reader's language. @param {Player} player */
export function nameOf({ id, name, deleted }) {
  if (deleted) return t("name.deleted");
  return id.startsWith("bot-") && hasWords(`name.${id}`) ? t(`name.${id}`) : name;
}

/** A name, with the label that a bot or a ghost always wears. @param {Player} player @param {SeatKind} [kind] @param {{link?: boolean}} [options] */
export function playerName(player, kind = "human", { link = false } = {}) {
  const name = h("bdi", null, nameOf(player));
  const linked = { href: `/player/${player.id}`, "data-focus": `player-${player.id}` };
  return h(
    "span",
    { class: player.deleted ? "player muted" : "player" },
    link && kind === "human" && !player.deleted ? h("a", linked, name) : name,
    kind !== "human" && h("span", { class: "badge" }, icon(kind), t(`kind.${kind}`)),
  );
}
