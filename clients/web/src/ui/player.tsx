/** A player's name, wherever it shows. */

import { hasWords, t } from "../i18n/language.js";
import { Icon } from "./icon.js";

/** The name as text. The server's own bots and the deleted are named in the reader's language. */
export function nameOf({ id, name, deleted }: Player) {
  if (deleted) return t("name.deleted");
  return id.startsWith("bot-") && hasWords(`name.${id}`) ? t(`name.${id}`) : name;
}

interface Props {
  player: Player;
  kind?: SeatKind;
  /** Whether a person's name leads to their profile. */
  link?: boolean;
}

/** A name, with the label that a bot or a ghost always wears. */
export function PlayerName({ player, kind = "human", link = false }: Props) {
  const name = <bdi>{nameOf(player)}</bdi>;
  const isLink = link && kind === "human" && !player.deleted;
  return (
    <span class={player.deleted ? "player muted" : "player"}>
      {isLink ? <a href={`/player/${player.id}`}>{name}</a> : name}
      {kind !== "human" && (
        <span class="badge">
          <Icon name={kind} />
          {t(`kind.${kind}`)}
        </span>
      )}
    </span>
  );
}
