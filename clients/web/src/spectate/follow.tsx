/** The TV as it stays with one player, from game to game. */

import { useLayoutEffect, useState } from "preact/hooks";

import { explain, t } from "../i18n/language.js";
import { useAnswer, useTracked } from "../state/answers.js";
import { useRoom } from "../state/room.js";
import { Button } from "../ui/buttons.js";
import { nameInText } from "../ui/player.js";
import { Caption, Live } from "./screen.js";

export function Following({ player, overlay }: { player: string; overlay: boolean }) {
  const profile = useAnswer("GET /players/{player}", { player });
  const playing = useTracked("GET /players/{player}/playing", { player }).value;
  /** The event in which the viewer has agreed to sit rounds out. */
  const [agreed, setAgreed] = useState<string | null>();
  const mustAsk = playing?.costs_round && playing.event !== agreed;
  // A game stays on the screen, with its result, until the player begins another.
  const [shown, setShown] = useState<string | null>(null);
  useLayoutEffect(() => {
    if (playing?.room) setShown(mustAsk ? null : playing.room);
  }, [playing?.room, mustAsk]);
  const feed = useRoom(shown).value;
  if (feed && !feed.error) return <Live key={feed.id} feed={feed} overlay={overlay} />;

  function why() {
    if (!profile.value) return profile.error ? explain(profile.error) : "";
    const name = nameInText(profile.value.player);
    if (mustAsk) return `${t("tv.inRound", { name })} ${t("event.peek.text")}`;
    return playing && !playing.room ? t("tv.notPlaying", { name }) : "";
  }
  return (
    <div class="tv" data-programme="none">
      <Caption text={why()}>
        {mustAsk && (
          <Button class="small" icon="eye" onClick={() => setAgreed(playing.event)}>
            {t("event.peek.yes")}
          </Button>
        )}
      </Caption>
    </div>
  );
}
