/** The way to race one particular person: live if they are here, and otherwise in a duel. */

import { t } from "../i18n/language.js";
import { canReport } from "../moderation/report.js";
import { api } from "../net/api.js";
import { identity } from "../net/identity.js";
import type { HeadToHead } from "../protocol/index.js";
import { useTracked } from "../state/answers.js";
import { ownSearch, startSearch } from "../state/own-search.js";
import { Button, IconButton } from "../ui/buttons.js";
import { confirmed } from "../ui/dialog.js";
import { nameInText } from "../ui/player.js";

/** Whether this is another person, who still has an account. */
export const isRival = (player: Player, kind: SeatKind = "human") =>
  kind === "human" && canReport(player);

const isChallenging = (player: Player) => ownSearch.value?.rival?.id === player.id;

function challenge(rival: Player) {
  if (!isChallenging(rival)) startSearch({ rival });
}

interface Props {
  player: Player;
  class?: string;
  /** In place of "Challenge". */
  label?: string;
}

export function ChallengeButton({ player, class: style, label }: Props) {
  if (!isRival(player)) return null;
  return (
    <Button
      class={style}
      icon="bolt"
      aria-busy={isChallenging(player) || undefined}
      onClick={() => challenge(player)}
    >
      {label ?? t("challenge")}
    </Button>
  );
}

/** For a row of a list, which has no room for the word. */
export function ChallengeIcon({ player, kind }: { player: Player; kind?: SeatKind }) {
  if (!isRival(player, kind)) return null;
  return (
    <IconButton
      class="challenge"
      icon="bolt"
      label={t("challenge.player", { name: nameInText(player) })}
      onClick={() => challenge(player)}
    />
  );
}

export function BlockButton({ player, class: style }: Props) {
  const blocks = useTracked("GET /me/blocks", identity() && isRival(player) ? {} : null).value;
  if (!blocks) return null;
  const isBlocked = blocks.players.some(({ id }) => id === player.id);
  const toggle = async () => {
    const params = { player: player.id };
    if (isBlocked) return api("DELETE /me/blocks/{player}", { params });
    const question = t("block.ask", { name: nameInText(player) });
    if (await confirmed(question, t("block.text"), t("block")))
      await api("PUT /me/blocks/{player}", { params });
  };
  return (
    <Button class={style} onClick={toggle}>
      {t(isBlocked ? "block.undo" : "block")}
    </Button>
  );
}

/** The viewer's races won and lost against a rival, such as `3–2`. */
export const recordInWords = ({ ahead, behind }: HeadToHead) => `${ahead}–${behind}`;
