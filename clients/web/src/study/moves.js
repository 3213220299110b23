/** One game's commands as a list that follows the playback. */

import { t } from "../i18n/language.js";
import { h } from "../old/dom.js";

/** @param {import("./playback.js").Playback} playback @param {AbortSignal} signal */
export function moveList(playback, signal) {
  const buttons = playback.recording.moments.map((_, passed) => {
    const index = passed + 1;
    return h(
      "button",
      { type: "button", tabindex: -1, onclick: () => playback.seek(index) },
      h("small", null, index),
      " ",
      playback.recording.moveAt(index)?.command,
    );
  });
  // The list is one tab stop, in which the playback's own keys move.
  const list = h(
    "div",
    { class: "commands", role: "group", tabindex: 0, "aria-label": t("stat.moves") },
    buttons,
  );
  const follow = () => {
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = buttons[playback.index - 1];
    current?.setAttribute("aria-current", "step");
    // scrollIntoView would move the page too, away from the board.
    const top = current?.offsetTop ?? 0;
    const bottom = top + (current?.offsetHeight ?? 0);
    list.scrollTop = Math.min(top, Math.max(list.scrollTop, bottom - list.clientHeight));
  };
  playback.on("move", follow, signal);
  follow();
  return buttons.length > 0 && h("section", { class: "panel move-list" }, list);
}
