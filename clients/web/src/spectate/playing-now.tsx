import { t } from "../i18n/language.js";
import { useTracked } from "../state/answers.js";
import { LinkButton } from "../ui/buttons.js";

/** Leads to the game that a player is playing, while there is one that the viewer may watch. */
export function PlayingNow({ player }: { player: string }) {
  if (!useTracked("GET /players/{player}/playing", { player }).value?.room) return null;
  return (
    <LinkButton class="primary" icon="tv" href={`/tv?player=${player}`}>
      {t("tv.playingNow")}
    </LinkButton>
  );
}
