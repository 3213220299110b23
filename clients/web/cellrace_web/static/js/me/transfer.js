/** Carries an identity to another device, by a code that works once. */

import { renameAddress, showPage } from "../app/router.js";
import { formatTime, t } from "../i18n/language.js";
import { api, failedWith, identity, setIdentity } from "../net/api.js";
import { actionButton, whileBusy } from "../ui/buttons.js";
import { confirmed } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { field, onSubmit } from "../ui/fields.js";
import { icon } from "../ui/icons.js";
import { linkField } from "../ui/share.js";
import { toast } from "../ui/toast.js";

/** @param {string} code */
async function redeem(code) {
  const name = identity()?.name;
  if (
    name &&
    !(await confirmed(t("me.replaceAsk"), t("me.replaceText", { name }), t("me.useCode")))
  )
    return;
  try {
    /** @type {Identity} */
    const carried = await api("/transfers", { method: "POST", body: { code } });
    setIdentity(carried);
    toast(t("me.welcome", { name: carried.name }));
    void showPage();
  } catch (error) {
    if (!failedWith(error, "not_found", "bad_message")) throw error;
    toast(t("me.badCode"));
  }
}

/** @param {HTMLElement} place */
async function showCode(place) {
  const { code, expires_at } = await api("/me/transfer", { method: "POST" });
  // In the fragment, the code reaches no server's log and no Referer.
  const link = `${location.origin}/me#code=${code}`;
  fill(
    place,
    h("p", { class: "transfer-code" }, h("code", null, code)),
    linkField(t("me.link"), link),
    h(
      "p",
      { class: "muted small" },
      t("me.codeTerms", { time: formatTime(expires_at, { timeStyle: "short" }) }),
    ),
  );
}

/** @param {boolean} known whether there is an identity to carry @param {AbortSignal} signal */
export function transferPanel(known, signal) {
  const place = h("div", { class: "stack" });
  const input = h("input", {
    required: true,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  const use = h("button", { class: "button" }, t("me.useCode"));
  const form = h("form", { class: "joined" }, field(t("me.code"), input), use);
  onSubmit(form, use, () => redeem(input.value.replace(/^.*#code=/, "").trim()));
  const useLink = () => {
    const code = new URLSearchParams(location.hash.slice(1)).get("code");
    if (!code) return;
    renameAddress("/me");
    input.value = code;
    void whileBusy(use, () => redeem(code));
  };
  addEventListener("hashchange", useLink, { signal });
  useLink();
  if (known)
    fill(
      place,
      actionButton({}, () => showCode(place), t("me.makeCode")),
    );
  return h(
    "section",
    { class: "panel stack" },
    h("h2", null, icon("device"), t("me.device")),
    h("p", { class: "muted" }, t("me.deviceText")),
    known && place,
    form,
  );
}
