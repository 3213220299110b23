/** Lets anyone tell the moderators of a name or a result. */

import { t } from "../i18n/language.js";
import { identity } from "../net/identity.js";
import { ensureIdentity } from "../net/sign-in.js";
import { api } from "../old/api.js";
import { actionButton, iconButton } from "../old/buttons.js";
import { openDialog } from "../old/dialog.js";
import { h } from "../old/dom.js";
import { toast } from "../old/toast.js";

/** @param {Player} player @param {string | undefined} room */
function askWhat(player, room) {
  /** @param {string} [about] a room, for the result in it */
  const send = async (about) => {
    await ensureIdentity();
    await api("/reports", { method: "POST", body: { player: player.id, room: about } });
    dialog.close();
    toast(t("report.sent"));
  };
  const dialog = openDialog(
    t("report.title", { name: player.name }),
    h("p", { class: "muted" }, t("report.text")),
    actionButton({}, () => send(), t("report.name")),
    room && actionButton({}, () => send(room), t("report.result")),
  );
}

/**
 * Null for oneself, a deleted player, and the server's bots and ghosts.
 * @param {Player} player @param {{room?: string, kind?: SeatKind}} [game] a `room` in which their game has ended
 */
export function reportButton(player, { room, kind = "human" } = {}) {
  const isAccount = kind !== "ghost" && /^[0-9a-z]{12}$/.test(player.id);
  if (!isAccount || player.deleted || player.id === identity()?.id) return null;
  const title = t("report.title", { name: player.name });
  const button = iconButton("flag", title, () => askWhat(player, room));
  button.dataset.focus = `report-${player.id}`;
  return button;
}
