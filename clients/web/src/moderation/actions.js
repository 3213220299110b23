/** The buttons by which a moderator acts on a player, and that player's line in a list. */

import { explain, formatDay, formatTime, t } from "../i18n/language.js";
import { askName, nameRefusal } from "../me/name.js";
import { api } from "../old/api.js";
import { socket } from "../net/socket.js";
import { actionButton } from "../old/buttons.js";
import { confirmed, openDialog } from "../old/dialog.js";
import { h } from "../old/dom.js";
import { field, onSubmit } from "../old/fields.js";
import { toast } from "../old/toast.js";

const FLAGS = /** @type {const} */ (["bot", "banned", "locked", "moderator"]);

/** @param {string} action @param {Subject} player @param {object} [details] */
export async function act(action, player, details) {
  const body = { action, player: player.id, ...details };
  const { name } = await api("/moderation/actions", { method: "POST", body });
  toast(`${t(`mod.did.${action}`)}: ${name}`);
}

/** @param {string} key its words @param {() => unknown} work @param {string} [kind] */
export function smallButton(key, work, kind = "") {
  return actionButton({ class: `button small ${kind}` }, work, t(key));
}

/** @param {Subject} player */
export function subjectName(player) {
  const name = h("bdi", null, player.name);
  return h(
    "span",
    { class: "row subject" },
    h("b", null, player.banned ? name : h("a", { href: `/player/${player.id}` }, name)),
    FLAGS.map((flag) => player[flag] && h("span", { class: "badge" }, t(`mod.is.${flag}`))),
  );
}

/** @param {Subject} player */
export function subjectFacts({ id, played, seen_at }) {
  const seen = formatTime(seen_at, { dateStyle: "medium" });
  return h("span", { class: "muted small" }, t("mod.facts", { id, played, seen }));
}

/** @param {Subject} player @param {() => unknown} done */
export function renameButton(player, done) {
  /** @param {string} name */
  const save = (name) => act("rename", player, { name }).then(() => null, nameRefusal);
  const note = h("p", { class: "muted" }, t("mod.renameText"));
  const suggested = t("mod.plainName", { number: player.id.slice(0, 4) });
  const title = t("mod.renameAsk", { name: player.name });
  return smallButton("mod.rename", () => askName(title, suggested, save, done, note));
}

/** @param {Subject} player @param {() => unknown} done */
export function banButton(player, done) {
  if (player.banned) return smallButton("mod.unban", () => act("unban", player).then(done));
  const ban = async () => {
    const ask = t("mod.banAsk", { name: player.name });
    if (await confirmed(ask, t("mod.banText"), t("mod.ban"))) await act("ban", player).then(done);
  };
  return !player.moderator && smallButton("mod.ban", ban, "risky");
}

/** @param {Subject} player @param {string} day @param {() => unknown} done */
export function strikeButton(player, day, done) {
  const strike = async () => {
    const ask = t("mod.strikeAsk", { name: player.name, day: formatDay(day) });
    if (await confirmed(ask, t("mod.strikeText"), t("mod.strike")))
      await act("strike", player, { day }).then(done);
  };
  return smallButton("mod.strike", strike, "risky");
}

/** For a player who was found by name, so the day has to be asked for. @param {Subject} player */
export function strikeDayButton(player) {
  const ask = () => {
    const today = new Date(socket.now()).toISOString().slice(0, 10);
    const input = h("input", { type: "date", required: true, value: today, max: today });
    const problem = h("p", { class: "problem", role: "alert" });
    const button = h("button", { class: "button danger" }, t("mod.strike"));
    const entry = h("div", { class: "joined" }, field(t("mod.day"), input), button);
    const form = h("form", { class: "stack" }, h("p", null, t("mod.strikeText")), entry, problem);
    onSubmit(form, button, () =>
      act("strike", player, { day: input.value }).then(
        () => dialog.close(),
        (error) => (problem.textContent = explain(error)),
      ),
    );
    const dialog = openDialog(t("mod.strikeWhich", { name: player.name }), form);
  };
  return smallButton("mod.strike", ask, "risky");
}
