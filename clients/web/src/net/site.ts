/** How the site is hosted: its address for other people, and who signs them in. */

import { signal } from "@preact/signals";

import { tabStore } from "../app/storage.js";

const told = (name: string) =>
  document.querySelector<HTMLMetaElement>(`meta[name=${name}]`)?.content;

/** On a private site a proxy signs people in, and the server knows each one's player by that. */
export const isPrivateSite = told("sign-in") === "proxy";

/** The machine's address on its network, once the user has chosen it over a loopback one. */
const machineUrl = signal<string | null>(tabStore.read("machineUrl") ?? null);
const publicUrl = told("public-url");

export function linkByMachine(url: string) {
  tabStore.write("machineUrl", url);
  machineUrl.value = url;
}

/** The link to a page, as it is passed on to other people. */
export function linkTo(path: string) {
  return (publicUrl || machineUrl.value || location.origin) + path;
}

/** Whether those links would lead other people to their own computers. */
export function linksAreLocal() {
  return /(^|\.)localhost$|^127(\.\d+){3}$|^0\.0\.0\.0$|^\[::1?\]$/.test(
    new URL(linkTo("/")).hostname,
  );
}
