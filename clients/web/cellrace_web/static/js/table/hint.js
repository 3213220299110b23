/** Asks the server for a hint and shows it. */

import { placeName } from "../board/art.js";
import { t } from "../i18n/language.js";
import { socket } from "../net/socket.js";
import { stepFor } from "../rules/moves.js";
import { confirmed } from "../ui/dialog.js";
import { withCards } from "./voice.js";

/** @param {import("../room/feed.js").RoomFeed} feed @param {import("./hand.js").Hand} hand */
export async function showHint(feed, { seat, view, voice }) {
  if (feed.seat?.ranked && !feed.seat.tally?.hints) {
    const title = t("table.hintAsk");
    if (!(await confirmed(title, t("table.hintRanks"), t("table.hint")))) return;
  }
  /** @type {Hint} */
  const { seq, verdict, move, undos } = await socket.request({ t: "hint", room: feed.id });
  // The player has moved on, and this is advice for another position.
  if (seq !== seat.prediction.seq) return;
  if (move === "finish") {
    voice.say(t("table.hintFinish"));
  } else if (move) {
    const step = stepFor(seat.game.variant, seat.game.board, move);
    view.light(step);
    voice.say(withCards("table.hintMove", { card: step[0], place: placeName(step[1]) }));
  } else if (verdict === "lost") {
    voice.say(undos ? t("table.hintUndo", { count: undos }) : t("table.hintLost"), "warning");
  } else {
    voice.say(t("table.hintUnknown"));
  }
}
