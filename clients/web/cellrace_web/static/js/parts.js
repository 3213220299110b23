/** Small pieces that many pages share. Their styles are in css/parts.css. */

import { fill, h } from "./dom.js";
import { explain, t } from "./i18n.js";
import { icon } from "./icons.js";

const TOAST_MILLISECONDS = 4000;

const toasts = h("div", { class: "toasts", role: "status" });
document.body.append(toasts);

/** @param {string} text */
export function toast(text) {
  const message = h("p", null, text);
  fill(toasts, message);
  setTimeout(() => message.remove(), TOAST_MILLISECONDS);
}

/** A page that holds one statement, and by default the way home. @param {string} title @param {...Child} children */
export function notice(title, ...children) {
  const home = h("a", { class: "button primary", href: "/" }, t("nav.home"));
  return h("div", { class: "notice" }, h("h1", null, title), children.length ? children : home);
}

/**
 * A button for work that takes a moment: a second press is ignored, and a failure is explained.
 * @param {Record<string, unknown>} attributes @param {() => unknown} work @param {...Child} children
 */
export function actionButton(attributes, work, ...children) {
  const button = h("button", { type: "button", class: "button", ...attributes }, children);
  button.addEventListener("click", () => whileBusy(button, work));
  return button;
}

/** @param {HTMLElement} control @param {() => unknown} work */
export async function whileBusy(control, work) {
  if (control.hasAttribute("aria-busy")) return;
  control.setAttribute("aria-busy", "true");
  try {
    await work();
  } catch (error) {
    if (!(error instanceof DOMException && error.name === "AbortError")) toast(explain(error));
  } finally {
    control.removeAttribute("aria-busy");
  }
}

/** Do `work` in place of the form's own submission. @param {HTMLFormElement} form @param {HTMLElement} button @param {() => unknown} work */
export function onSubmit(form, button, work) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void whileBusy(button, work);
  });
}

/** @param {import("./icons.js").IconName} name @param {string} label @param {() => void} onclick */
export function iconButton(name, label, onclick) {
  const attributes = { type: "button", class: "icon-button", "aria-label": label, title: label };
  return h("button", { ...attributes, onclick }, icon(name));
}

/** Open a modal dialog, which removes itself on closing. @param {string} title @param {...Child} children */
export function openDialog(title, ...children) {
  const close = iconButton("close", t("close"), () => dialog.close());
  const body = h(
    "div",
    { class: "stack" },
    h("div", { class: "spread" }, h("h2", null, title), close),
    children,
  );
  const dialog = h("dialog", { "aria-label": title, onclose: () => dialog.remove() }, body);
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

/** Ask before something that cannot be taken back. @param {string} title @param {string} text @param {string} action @returns {Promise<boolean>} */
export function confirmed(title, text, action) {
  const cancel = { class: "button", autofocus: true, onclick: () => dialog.close() };
  const proceed = { class: "button danger", onclick: () => dialog.close("yes") };
  const dialog = openDialog(
    title,
    h("p", null, text),
    h("div", { class: "row end" }, h("button", cancel, t("cancel")), h("button", proceed, action)),
  );
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => resolve(dialog.returnValue === "yes"));
  });
}

/** A site on plain HTTP has no clipboard, so there the text is shown, ready selected. @param {string} text */
export async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    toast(t("copied"));
  } catch {
    const field = h("textarea", { readonly: true, rows: 6, "aria-label": t("copy") }, text);
    openDialog(t("copy"), field);
    field.focus();
    field.select();
  }
}

/** The share sheet on a touch screen, and the clipboard elsewhere. @param {string} text */
export async function shareText(text) {
  if (!navigator.share || !matchMedia("(pointer: coarse)").matches) return copyText(text);
  await navigator
    .share({ text })
    .catch((error) => (error.name === "AbortError" ? undefined : copyText(text)));
}

/** A name, with the label that a bot or a ghost always wears. @param {Player} player @param {SeatKind} [kind] @param {{link?: boolean}} [options] */
export function playerName(player, kind = "human", { link = false } = {}) {
  const name = h("bdi", null, player.name);
  const linked = { href: `/player/${player.id}`, "data-focus": `player-${player.id}` };
  return h(
    "span",
    { class: "player" },
    link && kind === "human" ? h("a", linked, name) : name,
    kind !== "human" && h("span", { class: "badge" }, icon(kind), t(`kind.${kind}`)),
  );
}

/** How many of the 52 cards are home, as a bar. @param {number} home @param {number} [seat] gives it that seat's colour */
export function homeBar(home, seat = 0) {
  const bar = h("span", { class: `bar series-${seat}`, role: "img" });
  setHomeBar(bar, home);
  return bar;
}

/** @param {HTMLElement} bar @param {number} home */
export function setHomeBar(bar, home) {
  bar.style.setProperty("--share", String(home / 52));
  bar.setAttribute("aria-label", t("cardsHome", { count: home }));
}

/** A big number over its label. @param {string} label @param {Child} value */
export function figure(label, value) {
  return h("div", { class: "figure" }, h("dt", null, label), h("dd", null, value));
}

/** @param {string} label @param {HTMLElement} control */
export function field(label, control) {
  return h("label", { class: "field" }, h("span", null, label), control);
}

/** A link to pass on, with a button that shares it. @param {string} label @param {string} link */
export function linkField(label, link) {
  const box = h("input", { readonly: true, value: link, onfocus: () => box.select() });
  const copy = actionButton({}, () => shareText(link), icon("copy"), t("copy"));
  return h("div", { class: "joined" }, field(label, box), copy);
}

/**
 * One of a few, as radio buttons in a row.
 * @param {string} legend @param {string} name @param {[value: string, label: string][]} options @param {string} chosen
 */
export function choice(legend, name, options, chosen) {
  const labels = options.map(([value, label]) =>
    h("label", null, h("input", { type: "radio", name, value, checked: value === chosen }), label),
  );
  return h("fieldset", { class: "choice" }, h("legend", null, legend), h("div", null, labels));
}

/** @param {string} name @param {[value: string | number, label: string][]} options @param {string | number} [chosen] */
export function select(name, options, chosen) {
  const items = options.map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label),
  );
  return h("select", { name }, items);
}

/** Buttons that turn the pages of a long list. @param {number} offset @param {number} size @param {number} total @param {(offset: number) => unknown} turn */
export function pager(offset, size, total, turn) {
  /** @param {"previous" | "next"} name @param {number} to */
  const button = (name, to) => {
    const attributes = {
      class: "icon-button",
      "aria-label": t(`page.${name}`),
      "data-focus": name,
    };
    return actionButton(
      { ...attributes, disabled: to < 0 || to >= total },
      () => turn(to),
      icon(name),
    );
  };
  const range = t("page.range", { from: offset + 1, to: Math.min(total, offset + size), total });
  return (
    total > size &&
    h(
      "div",
      { class: "row centre small" },
      button("previous", offset - size),
      range,
      button("next", offset + size),
    )
  );
}
