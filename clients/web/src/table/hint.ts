/** Asks the server for a hint and shows it. */

import { cardName, placeName } from "../board/art.js";
import { t } from "../i18n/language.js";
import { socket } from "../net/socket.js";
import type { Hint } from "../protocol/index.js";
import type { Game } from "../rules/game.js";
import { stepFor } from "../rules/moves.js";
import { confirmed } from "../ui/dialog.js";
import type { TableFeed } from "./feed.js";
import type { Hand } from "./hand.js";
import { purposeOf } from "./purpose.js";
import { withCards } from "./voice.js";

const MOST_UNSENT = 20;

function adviceOf({ variant, board }: Game, { verdict, move, undos }: Hint) {
  if (move === "finish") return { words: t("table.hintFinish") };
  if (!move) {
    if (verdict !== "lost") return { words: t("table.hintUnknown") };
    return { words: undos ? t("table.hintUndo", { count: undos }) : t("table.hintLost") };
  }
  const step = stepFor(variant, board, move);
  const { purpose, card } = purposeOf(variant, board, step);
  const why = t(`purpose.${purpose}`, { card: card ? cardName(card) : "" });
  const words = withCards("table.hintMove", { card: step[0], place: placeName(step[1]), why });
  return { words, step };
}

export async function showHint(feed: TableFeed, { seat, view, voice }: Hand) {
  // The server advises on the position that it has stored.
  const behind = socket.status === "offline" || seat.unsent > MOST_UNSENT;
  if (feed.local || behind) return voice.say(t("table.hintOffline"));
  if (!feed.room.options.hints) return voice.say(t("error.hints_off"));
  if (feed.room.hints_off) return voice.say(t("error.hints_off.deal_in_play"));
  if (feed.seat?.ranked && !feed.seat.tally?.hints) {
    const title = t("table.hintAsk");
    if (!(await confirmed(title, t("table.hintRanks"), t("table.hint")))) return;
  }
  const { game, seq } = seat.prediction;
  const hint = await socket.request({ t: "hint", room: feed.id });
  if (hint.seq !== seq) return;
  const { words, step } = adviceOf(game, hint);
  if (seat.prediction.seq === seq) {
    view.light(step);
    voice.say(words, hint.verdict === "lost" ? "warning" : "plain");
  } else if (hint.verdict !== "unknown") {
    // It crossed with the player's move and has been counted, so it is still shown.
    voice.say([t("table.hintLate"), " ", words]);
  }
}
