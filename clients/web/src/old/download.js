/** A link to a file that a route makes. */

import { RequestError } from "../net/errors.js";
import { identity } from "../net/identity.js";
import { whileBusy } from "./buttons.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

const SAVING_MILLISECONDS = 60_000;

/** A private file needs the token, which a link cannot carry. @param {string} href @param {string} name @param {string} words @param {boolean} isPrivate */
export function fileLink(href, name, words, isPrivate) {
  const link = h("a", { class: "button", href, download: "" }, icon("download"), words);
  const save = async () => {
    const headers = { Authorization: `Bearer ${identity()?.token}` };
    const response = await fetch(href, { headers }).catch(() => null);
    if (!response?.ok) throw new RequestError(response ? (await response.json()).code : "offline");
    const copy = URL.createObjectURL(await response.blob());
    h("a", { href: copy, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(copy), SAVING_MILLISECONDS);
  };
  link.addEventListener("click", (click) => {
    if (!isPrivate) return;
    click.preventDefault();
    void whileBusy(link, save);
  });
  return link;
}
