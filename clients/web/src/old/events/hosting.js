/** The host's controls. */

import { t } from "../../i18n/language.js";
import { actionButton } from "../../old/buttons.js";
import { confirmed, openDialog } from "../../old/dialog.js";
import { h } from "../../old/dom.js";
import { icon } from "../../old/icons.js";
import { nameOf } from "../../old/player.js";
import { isOver, stageOf } from "./course.js";
import { eventForm } from "./form.js";
import { following } from "./redrawing.js";

/** @typedef {import("./feed.js").EventFeed} EventFeed */

/** @param {EventFeed} feed */
function edit(feed) {
  /** @param {object} terms */
  const save = async (terms) => {
    await feed.send("PATCH", "", terms);
    dialog.close();
  };
  const form = eventForm(save, t("event.save"), { from: feed.event, editing: true });
  const dialog = openDialog(t("event.edit"), form);
  dialog.dataset.stays = "";
}

/** @param {EventFeed} feed */
function controls(feed) {
  const { event } = feed;
  if (!feed.isHost || isOver(event)) return null;
  /** @param {string} name of the words @param {string} method @param {string} path */
  const final = (name, method, path) => {
    const words = t(`event.${name}`);
    const work = async () => {
      if (await confirmed(words, t(`event.${name}.text`), words)) await feed.send(method, path);
    };
    return actionButton({ class: "button risky", "data-focus": name }, work, words);
  };
  if (event.phase === "running") {
    const more = stageOf(event) === "round" && event.round !== event.rounds;
    return [
      more && final("endRound", "POST", `/rounds/${event.round}/end`),
      final("end", "POST", "/end"),
    ];
  }
  const start = {
    class: event.starts_at ? "button" : "button primary",
    disabled: event.pace === "live" && !feed.entrants,
    "data-focus": "start",
  };
  const begin = async () => {
    const words = t("event.start");
    if (!event.starts_at || (await confirmed(words, t("event.start.text"), words)))
      await feed.send("POST", "/start");
  };
  return [
    actionButton(start, begin, icon("play"), t("event.start")),
    actionButton({ "data-focus": "edit" }, () => edit(feed), icon("pencil"), t("event.edit")),
    final("cancel", "DELETE", ""),
    start.disabled && h("span", { class: "muted small" }, t("event.startNeeds")),
  ];
}

/** @param {EventFeed} feed @param {AbortSignal} signal */
export function hostControls(feed, signal) {
  const element = h("div", { class: "row", role: "group", "aria-label": t("event.controls") });
  const state = () => [feed.event, feed.entrants > 0];
  return following(element, feed, signal, state, () => controls(feed));
}

/** @param {EventFeed} feed @param {Player} player */
export function removeButton(feed, player) {
  if (!feed.isHost || isOver(feed.event) || player.id === feed.event.host?.id) return null;
  const label = t("event.remove", { name: nameOf(player) });
  const remove = async () => {
    if (await confirmed(label, t("event.remove.text"), t("event.remove.yes")))
      await feed.send("DELETE", `/entrants/${player.id}`);
  };
  const attributes = { class: "icon-button", "aria-label": label, title: label };
  return actionButton(
    { ...attributes, "data-focus": `remove-${player.id}` },
    remove,
    icon("close"),
  );
}
