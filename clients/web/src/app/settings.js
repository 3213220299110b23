/** The player's preferences. The stylesheets read them from `data-` attributes of the root. */

import { signal } from "@preact/signals";

import { Emitter } from "./emitter.js";
import { browserStore } from "./storage.js";

/** The first choice of each is its default. */
export const CHOICES = {
  language: ["auto", "en", "ru"],
  theme: ["auto", "light", "dark"],
  felt: ["green", "blue", "wine", "slate"],
  cards: ["classic", "bold", "night"],
  suits: ["two", "four"],
  tap: ["move", "select"],
  hand: ["right", "left"],
  needed: ["plain", "lit"],
  clock: ["shown", "hidden"],
  speed: ["normal", "fast", "slow"],
  motion: ["auto", "reduced"],
  sound: ["off", "on"],
  notify: ["off", "on"],
};

/** @typedef {keyof typeof CHOICES} SettingName */

export const SETTING_NAMES = /** @type {SettingName[]} */ (Object.keys(CHOICES));

/** Emits `change` with the setting's name. */
export const settingEvents = new Emitter();

const chosen = signal(browserStore.read("settings") ?? {});

/** A component that reads a setting is drawn again when it changes. @param {SettingName} name @returns {string} */
export function setting(name) {
  const value = chosen.value[name];
  return CHOICES[name].includes(value) ? value : CHOICES[name][0];
}

/** @param {SettingName} name @param {string} value */
export function changeSetting(name, value) {
  chosen.value = { ...browserStore.read("settings"), [name]: value };
  browserStore.write("settings", chosen.value);
  applySettings();
  settingEvents.emit("change", name);
}

export function applySettings() {
  for (const name of SETTING_NAMES) document.documentElement.dataset[name] = setting(name);
}

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export function reducedMotion() {
  return setting("motion") === "reduced" || stillness.matches;
}
