/** A player's name, wherever it shows. */

import { hasWords, t } from "../i18n/language.js";
import { Icon } from "./icon.js";

/**
 * A name or a title for use inside other text, such as a sentence, a tab's title or a copied table.
 * The marks around it keep a right-to-left name from reordering what stands beside it.
 */
export const isolated = (text: string) => `\u2068${text}\u2069`;

/** The bare name. The server's own bots and the deleted are named in the reader's language. */
export function nameOf({ id, name, deleted }: Player) {
  if (deleted) return t("name.deleted");
  return id.startsWith("bot-") && hasWords(`name.${id}`) ? t(`name.${id}`) : name;
}

/** The name for use inside other text, with the tag that tells namesakes apart. */
export function nameInText(player: Player) {
  return isolated(nameOf(player)) + (player.tag ? ` #${player.tag}` : "");
}

interface Props {
  player: Player;
  kind?: SeatKind;
  /** Whether a person's name leads to their profile. */
  link?: boolean;
}

/** A name, with a namesake's tag and the label that a bot or a ghost always wears. */
export function PlayerName({ player, kind = "human", link = false }: Props) {
  const name = <bdi>{nameOf(player)}</bdi>;
  const isLink = link && kind === "human" && !player.deleted;
  return (
    <span class={player.deleted ? "player muted" : "player"}>
      {isLink ? <a href={`/player/${player.id}`}>{name}</a> : name}
      {player.tag && <span class="muted small name-tag"> #{player.tag}</span>}
      {kind !== "human" && (
        <span class="badge">
          <Icon name={kind} />
          {t(`kind.${kind}`)}
        </span>
      )}
    </span>
  );
}
