/** A club's link and its members, with what an admin can do about them. */

import { navigate } from "../old/router.js";
import { t } from "../i18n/language.js";
import { identity } from "../net/identity.js";
import { api } from "../old/api.js";
import { actionButton, iconButton } from "../old/buttons.js";
import { confirmed, openDialog } from "../old/dialog.js";
import { h } from "../old/dom.js";
import { playerName } from "../old/player.js";
import { qrCode } from "../old/qr.js";
import { linkField } from "../old/share.js";

/** Does something to the club, and shows the club after it. @typedef {(path: string, method: string, body?: object) => Promise<void>} Change */

/** @param {Club} club @param {Change} change */
export function invitePanel({ invite, admin, size }, change) {
  const path = `/invite/${invite}`;
  const renew = async () => {
    if (await confirmed(t("clubs.renewAsk"), t("clubs.renewText"), t("clubs.renew")))
      await change("/invite", "POST");
  };
  return h(
    "section",
    { class: "panel stack club-invite" },
    h("h2", null, t(size > 1 ? "clubs.invite" : "clubs.inviteFirst")),
    linkField(t("clubs.link"), location.origin + path),
    h(
      "div",
      { class: "row" },
      actionButton(
        { class: "button quiet" },
        () => openDialog(t("clubs.invite"), qrCode(path, 260)),
        t("clubs.qr"),
      ),
      admin && actionButton({ class: "button quiet" }, renew, t("clubs.renew")),
    ),
  );
}

/** @param {Club} club @param {Member} member @param {Change} change */
function manage({ name: club }, { id, name, admin }, change) {
  /** @param {() => Promise<unknown>} work */
  const closing = (work) => () => (dialog.close(), work());
  const remove = async () => {
    const ask = t("clubs.removeAsk", { name, club });
    if (await confirmed(ask, t("clubs.removeText"), t("clubs.remove")))
      await change(`/members/${id}`, "DELETE");
  };
  const toggle = () => change(`/admins/${id}`, admin ? "DELETE" : "PUT");
  const dialog = openDialog(
    name,
    h(
      "div",
      { class: "row" },
      actionButton({}, closing(toggle), t(admin ? "clubs.unmakeAdmin" : "clubs.makeAdmin")),
      actionButton({ class: "button danger" }, closing(remove), t("clubs.remove")),
    ),
  );
}

/** @param {Club} club @param {Change} change */
export function membersPanel(club, change) {
  const own = identity();
  const leave = async () => {
    const ask = t("clubs.leaveAsk", { name: own?.name ?? "", club: club.name });
    if (
      !(await confirmed(
        ask,
        t(club.size > 1 ? "clubs.leaveText" : "clubs.leaveLast"),
        t("clubs.leave"),
      ))
    )
      return;
    await api(`/clubs/${club.club}/members/${own?.id}`, { method: "DELETE", as: own });
    navigate("/clubs");
  };
  const rows = club.members.map((member) =>
    h(
      "li",
      null,
      h("span", { class: "grow" }, playerName(member, "human", { link: true })),
      member.admin && h("span", { class: "badge" }, t("clubs.admin")),
      club.admin &&
        member.id !== own?.id &&
        iconButton("pencil", t("clubs.manage", { name: member.name }), () =>
          manage(club, member, change),
        ),
    ),
  );
  return h(
    "section",
    { class: "panel stack club-members" },
    h("h2", null, t("clubs.members", { count: club.size })),
    h("ul", { class: "list" }, rows),
    h("div", { class: "row" }, actionButton({ class: "button quiet" }, leave, t("clubs.leave"))),
  );
}
