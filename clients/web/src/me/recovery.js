/** The code to write down, which gives a player back when every device has lost them. */

import { browserStore } from "../app/storage.js";
import { t } from "../i18n/language.js";
import { identity } from "../net/identity.js";
import { api } from "../old/api.js";
import { actionButton } from "../old/buttons.js";
import { confirmed, openDialog } from "../old/dialog.js";
import { fill, h, stylesheet } from "../old/dom.js";
import { icon } from "../old/icons.js";
import { copyText } from "../old/share.js";

const GAMES_WORTH_KEEPING = 5;

/** @param {string} name @param {string} code @param {Child} [preface] */
export async function showRecoveryCode(name, code, preface) {
  await stylesheet("me");
  const done = { class: "button primary", onclick: () => dialog.close() };
  const dialog = openDialog(
    t("recovery.titleFor", { name }),
    preface && h("p", null, preface),
    h("p", { class: "secret-code" }, h("code", null, code)),
    h("p", { class: "muted" }, t("recovery.terms")),
    h(
      "div",
      { class: "row end" },
      actionButton({}, () => copyText(code), icon("copy"), t("copy")),
      h("button", done, t("recovery.written")),
    ),
  );
  // The code is shown once, so a stray tap beside the dialog must not close it.
  dialog.dataset.stays = "";
}

/** @param {Identity | null} player */
async function makeCode(player) {
  const { code } = await api("/me/recovery", { method: "POST", as: player });
  await showRecoveryCode(player?.name ?? "", code);
}

/** Whether the player has a daily result, a rating or a few games, and no code. @param {Me} me */
function isAtRisk({ has_recovery_code, days, profile }) {
  const hasRecord = Object.keys(days).length > 0 || profile.rating !== null;
  return !has_recovery_code && (hasRecord || profile.played >= GAMES_WORTH_KEEPING);
}

/**
 * Suggests a code to a player who has something to lose, until they make one or decline.
 * @param {Me | null} me @param {{hasStake?: boolean}} [page] the page knows of more to lose, such as a club
 */
export function recoveryOffer(me, { hasStake = false } = {}) {
  if (!me || browserStore.read("noRecovery") === me.profile.player.id) return null;
  if (hasStake ? me.has_recovery_code : !isAtRisk(me)) return null;
  const accept = async () => {
    await makeCode(identity());
    me.has_recovery_code = true;
    offer.remove();
  };
  const decline = () => {
    browserStore.write("noRecovery", me.profile.player.id);
    offer.remove();
  };
  const offer = h(
    "section",
    { class: "panel stack recovery-offer" },
    h("p", null, t("recovery.offer")),
    h(
      "div",
      { class: "row" },
      actionButton({}, accept, t("recovery.make")),
      actionButton({ class: "button quiet" }, decline, t("recovery.notNow")),
    ),
  );
  return offer;
}

/** @param {Me} me */
export function recoveryPanel(me) {
  const panel = h("section", { class: "panel stack recovery" });
  const make = async () => {
    const player = identity();
    const ask = t("recovery.replaceAsk", { name: player?.name ?? "" });
    if (me.has_recovery_code) {
      if (!(await confirmed(ask, t("recovery.replaceText"), t("recovery.replace")))) return;
    }
    await makeCode(player);
    me.has_recovery_code = true;
    draw();
  };
  const draw = () =>
    fill(
      panel,
      h("h2", null, icon("check"), t("recovery.title")),
      h("p", { class: "muted" }, t(me.has_recovery_code ? "recovery.have" : "recovery.offer")),
      actionButton(
        { class: isAtRisk(me) ? "button primary" : "button", "data-focus": "recovery" },
        make,
        t(me.has_recovery_code ? "recovery.replace" : "recovery.make"),
      ),
    );
  draw();
  return panel;
}
