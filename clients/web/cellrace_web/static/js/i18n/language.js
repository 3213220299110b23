/** Words, plurals, dates and durations in the player's language. */

import { setting } from "../app/settings.js";

const LOADERS = {
  en: () => import("./en.js"),
  ru: () => import("./ru.js"),
};

/** @type {Words} */
let words = {};
let plurals = new Intl.PluralRules("en");
/** @type {"en" | "ru"} */
export let language = "en";
/** The browser's own variety of the language, for dates. */
export let locale = "en";

export async function loadLanguage() {
  const wanted = [setting("language"), ...navigator.languages].map((tag) => tag.split("-")[0]);
  const chosen = wanted.find((code) => code === "en" || code === "ru") ?? "en";
  words = (await LOADERS[chosen]()).default;
  language = chosen;
  locale = navigator.languages.find((tag) => /^(..)-[A-Z]{2}$/.exec(tag)?.[1] === chosen) ?? chosen;
  plurals = new Intl.PluralRules(chosen);
  document.documentElement.lang = chosen;
}

/**
 * The words for a key, with each `{name}` filled in. `count` chooses among plural forms.
 * @param {string} key @param {Record<string, string | number>} [values]
 */
export function t(key, values = {}) {
  const entry = words[key];
  if (entry === undefined) {
    console.error(`no words for ${key}`);
    return key;
  }
  const text =
    typeof entry === "string" ? entry : (entry[plurals.select(Number(values.count))] ?? "");
  return text.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/** @param {string} key */
export function hasWords(key) {
  return key in words;
}

/**
 * Why a request failed, in the player's words: those of `error.CODE.REASON`, filled in with the
 * error's `values`, or else those of `error.CODE`.
 * @param {unknown} error
 */
export function explain(error) {
  const { code, reason, values } = /** @type {Partial<Problem>} */ (error ?? {});
  const key = [`error.${code}.${reason}`, `error.${code}`].find(hasWords);
  if (key) return t(key, values ?? {});
  console.error(error);
  return t("error.unknown");
}

/** `4:07`, or `1:04:07`. @param {number} milliseconds */
export function formatClock(milliseconds) {
  const seconds = Math.max(0, Math.round(milliseconds / 1000));
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const parts = hours ? [hours, minutes, seconds % 60] : [minutes, seconds % 60];
  return parts.map((part, index) => String(part).padStart(index ? 2 : 1, "0")).join(":");
}

/** A UTC day, `YYYY-MM-DD`. @param {string} day @param {Intl.DateTimeFormatOptions} [options] */
export function formatDay(day, options = { day: "numeric", month: "long" }) {
  return new Date(day).toLocaleDateString(locale, { ...options, timeZone: "UTC" });
}

/** A moment, in local time. @param {number} time @param {Intl.DateTimeFormatOptions} [options] */
export function formatTime(time, options = { dateStyle: "medium", timeStyle: "short" }) {
  return new Date(time).toLocaleString(locale, options);
}
