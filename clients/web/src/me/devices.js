/** A player's devices: adding one by a code that works once, and signing one out. */

import { navigate } from "../old/router.js";
import { formatTime, t } from "../i18n/language.js";
import { api } from "../old/api.js";
import { forgetIdentity, identity } from "../net/identity.js";
import { track } from "../old/track.js";
import { actionButton } from "../old/buttons.js";
import { confirmed } from "../old/dialog.js";
import { fill, h } from "../old/dom.js";
import { icon } from "../old/icons.js";
import { qrCode } from "../old/qr.js";
import { linkField } from "../old/share.js";
import { toast } from "../old/toast.js";

/**
 * End this browser's token by a DELETE, and then forget it.
 * @param {Identity} player @param {string} route @param {string} farewell
 */
export async function leave(player, route, farewell) {
  await api(route, { method: "DELETE", as: player });
  forgetIdentity(player);
  if (!identity()) await api("/cookie", { method: "DELETE" }).catch(() => null);
  toast(farewell);
  navigate("/");
}

/** @param {HTMLElement} place */
async function showCode(place) {
  const { code, expires_at } = await api("/me/transfer", { method: "POST" });
  // In the fragment, the code reaches no server's log and no Referer.
  const path = `/me#code=${code}`;
  const time = formatTime(expires_at, { timeStyle: "short" });
  fill(
    place,
    h("p", { class: "secret-code transfer-code" }, h("code", null, code)),
    qrCode(path),
    linkField(t("me.link"), location.origin + path),
    h("p", { class: "muted small" }, t("me.codeTerms", { time })),
  );
}

/** @param {Device} device @param {() => unknown} signOut */
function deviceRow({ id, label, current, created_at, used_at }, signOut) {
  const times = {
    added: formatTime(created_at, { dateStyle: "medium" }),
    used: formatTime(used_at, { dateStyle: "medium" }),
  };
  return h(
    "li",
    null,
    h(
      "span",
      { class: "stack tight grow" },
      h("b", null, label ?? t("devices.unknown")),
      h("span", { class: "muted small" }, current ? t("devices.this") : t("devices.times", times)),
    ),
    actionButton({ class: "button small", "data-focus": id }, signOut, t("devices.signOut")),
  );
}

/** @param {Me} me @param {AbortSignal} signal */
export async function devicesPanel(me, signal) {
  const list = h("ul", { class: "list" });
  const adding = h("div", { class: "stack adding" });
  const offerAdding = () =>
    fill(
      adding,
      actionButton({}, () => showCode(adding), t("me.makeCode")),
    );
  /** @type {Device[]} */
  let shown = [];

  /** @param {Device} device */
  async function signOut({ id, label, current }) {
    const player = identity();
    if (!player) return;
    const ask = t("devices.ask", { name: player.name, device: label ?? t("devices.unknown") });
    const isLastWay = shown.length === 1 && !me.has_recovery_code;
    const text = t(isLastWay ? "devices.lastText" : "devices.text");
    if (!(await confirmed(ask, text, t("devices.signOut")))) return;
    if (current) return leave(player, `/me/devices/${id}`, t("devices.signedOut"));
    await api(`/me/devices/${id}`, { method: "DELETE", as: player });
    show(shown.filter((device) => device.id !== id));
  }

  /** @param {Device[]} devices */
  function show(devices) {
    // A new device has used the code up.
    if (devices.length > shown.length) offerAdding();
    shown = devices;
    fill(
      list,
      devices.map((device) => deviceRow(device, () => signOut(device))),
    );
  }

  await track("/me/devices", signal, (answer) => show(answer.devices));
  return h(
    "section",
    { class: "panel stack devices" },
    h("h2", null, icon("device"), t("devices.title")),
    list,
    h("p", { class: "muted" }, t("me.deviceText")),
    adding,
  );
}
