/** Makes this browser another player: by a code of either kind, or one that it has been before. */

import { renameAddress } from "../old/router.js";
import { browserStore } from "../app/storage.js";
import { explain, t } from "../i18n/language.js";
import { failedWith, RequestError } from "../net/errors.js";
import { keepInCookie } from "../net/sign-in.js";
import { api } from "../old/api.js";
import { earlierIdentities, identity, setIdentity } from "../net/identity.js";
import { actionButton, whileBusy } from "../old/buttons.js";
import { confirmed } from "../old/dialog.js";
import { h } from "../old/dom.js";
import { field, onSubmit } from "../old/fields.js";
import { icon } from "../old/icons.js";
import { toast } from "../old/toast.js";
import { showRecoveryCode } from "./recovery.js";

/** It lets this browser alone use a code again, until an answer has arrived. */
function retryKey() {
  const key = browserStore.read("codeKey") ?? crypto.getRandomValues(new Uint32Array(5)).join("-");
  browserStore.write("codeKey", key);
  return key;
}

/** @param {Identity} player */
function switchTo(player) {
  setIdentity(player);
  toast(t("me.welcome", { name: player.name }));
}

/** @param {string} code */
async function redeem(code) {
  const request = { method: "POST", body: { code, key: retryKey() }, as: null };
  const { kind, player } = await api("/codes", request);
  const now = identity();
  if (now && now.id === player.id) throw new RequestError("not_found", "", "own_code");
  if (now) {
    const ask = t("me.replaceAsk", { from: now.name, to: player.name });
    if (!(await confirmed(ask, t("me.replaceText", { name: now.name }), t("me.useCode")))) return;
  }
  const taken = await api(kind === "transfer" ? "/transfers" : "/recoveries", request);
  switchTo(taken);
  browserStore.write("codeKey", null);
  if (taken.code) await showRecoveryCode(taken.name, taken.code, t("recovery.fresh"));
}

/** @param {AbortSignal} signal */
function codeForm(signal) {
  const input = h("input", {
    required: true,
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
    "aria-describedby": "code-problem",
  });
  const problem = h("p", { class: "problem", role: "alert", id: "code-problem" });
  const use = h("button", { class: "button" }, t("me.useCode"));
  const entry = h("div", { class: "joined" }, field(t("me.code"), input), use);
  const form = h("form", { class: "stack tight" }, entry, problem);
  const submit = async () => {
    problem.textContent = "";
    try {
      await redeem(input.value.replace(/^.*#code=/, "").trim());
    } catch (error) {
      if (!(error instanceof RequestError)) throw error;
      const isWrong = failedWith(error, "bad_message");
      problem.textContent = isWrong ? t("error.not_found.wrong_code") : explain(error);
      input.focus();
    }
  };
  onSubmit(form, use, submit);
  const useLink = () => {
    const code = new URLSearchParams(location.hash.slice(1)).get("code");
    if (!code) return;
    renameAddress("/me");
    input.value = code;
    void whileBusy(use, submit);
  };
  addEventListener("hashchange", useLink, { signal });
  useLink();
  return form;
}

/** @param {Identity} player */
function earlierRow(player) {
  const note = h("span", { class: "problem small", role: "alert" });
  const back = async () => {
    try {
      await keepInCookie(player);
      switchTo(player);
    } catch (error) {
      if (!(error instanceof RequestError && error.code === "unauthorized")) throw error;
      note.textContent = t(error.reason === "banned" ? "me.banned" : "me.signedOut", {
        name: player.name,
      });
    }
  };
  return h(
    "li",
    null,
    h("span", { class: "stack tight grow" }, h("b", null, h("bdi", null, player.name)), note),
    actionButton({ class: "button small" }, back, t("me.switchBack")),
  );
}

/** @param {AbortSignal} signal */
export function switchingPanel(signal) {
  const earlier = earlierIdentities();
  return h(
    "section",
    { class: "panel stack switching" },
    h("h2", null, icon("people"), t(identity() ? "me.another" : "me.playedBefore")),
    h("p", { class: "muted" }, t("me.anotherText")),
    codeForm(signal),
    earlier.length > 0 && [
      h("h3", null, t("me.earlier")),
      h("ul", { class: "list" }, earlier.map(earlierRow)),
    ],
  );
}
