/** What a player can do with a duel of theirs. */

import { navigate } from "../app/navigation.js";
import { t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { socket } from "../net/socket.js";
import type { Duel } from "../protocol/index.js";
import { Button } from "../ui/buttons.js";
import { confirmed } from "../ui/dialog.js";
import { ownSide } from "./words.js";

/** Go to the player's game, whose cards are dealt after a countdown. */
export async function playDuel({ duel }: Duel, { replace = false } = {}) {
  const { room } = await socket.request({ t: "duel", duel });
  navigate(`/room/${room}`, { replace });
}

/** Take an ended duel off the home page. */
export const markRead = ({ duel }: Duel) => api("POST /duels/{duel}/read", { params: { duel } });

export function PlayButton({ duel }: { duel: Duel }) {
  return (
    <Button class="primary large" icon="play" onClick={() => playDuel(duel, { replace: true })}>
      {t(ownSide(duel)?.started ? "home.resume" : "duel.play")}
    </Button>
  );
}

export function DeclineButton({ duel }: { duel: Duel }) {
  const action = t(duel.you === 0 ? "duel.withdraw" : "duel.decline");
  const decline = async () => {
    if (await confirmed(t("duel.callOffAsk"), t("duel.void"), action))
      await api("DELETE /duels/{duel}", { params: { duel: duel.duel } });
  };
  return <Button onClick={decline}>{action}</Button>;
}
