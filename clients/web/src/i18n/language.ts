/**
 * Words, plurals, dates and durations in the player's language.
 * A component that calls any of these is drawn again when the language changes.
 */

import { signal } from "@preact/signals";

import { setting } from "../app/settings.js";
import type { RequestError } from "../net/errors.js";

const LOADERS = {
  en: () => import("./en.js"),
  ru: () => import("./ru.js"),
};
type Language = keyof typeof LOADERS;

/** One language's words. An entry with plural forms is chosen by its `count`. */
export type Words = Record<string, string | Partial<Record<Intl.LDMLPluralRule, string>>>;

const loaded = signal({
  language: "en" as Language,
  locale: "en",
  words: {} as Words,
  plurals: new Intl.PluralRules("en"),
});

export const language = () => loaded.value.language;
/** The browser's own variety of the language, for dates and numbers. */
export const locale = () => loaded.value.locale;

function wantedLanguage(): Language {
  const wanted = [setting("language"), ...navigator.languages].map((tag) => tag.split("-")[0]);
  return wanted.find((code): code is Language => code in LOADERS) ?? "en";
}

export async function loadLanguage() {
  const language = wantedLanguage();
  const words = (await LOADERS[language]()).default;
  if (language !== wantedLanguage()) return;
  const variety = navigator.languages.find((tag) => /^(..)-[A-Z]{2}$/.exec(tag)?.[1] === language);
  const plurals = new Intl.PluralRules(language);
  loaded.value = { language, locale: variety ?? language, words, plurals };
  document.documentElement.lang = language;
}

/** The words for a key, with each `{name}` filled in. `count` chooses among plural forms. */
export function t(key: string, values: Record<string, string | number> = {}): string {
  const { words, plurals } = loaded.value;
  const entry = words[key];
  if (entry === undefined) {
    console.error(`no words for ${key}`);
    return key;
  }
  const text =
    typeof entry === "string" ? entry : (entry[plurals.select(Number(values.count))] ?? "");
  return text.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

export function hasWords(key: string) {
  return key in loaded.value.words;
}

/**
 * Why a request failed, in the player's words: those of `error.CODE.REASON`, filled in with the
 * error's `values`, or else those of `error.CODE`.
 */
export function explain(error: unknown) {
  const { code, reason, values } = (error ?? {}) as Partial<RequestError>;
  const key = [`error.${code}.${reason}`, `error.${code}`].find(hasWords);
  if (key) return t(key, values ?? {});
  console.error(error);
  return t("error.unknown");
}

/** `4:07`, or `1:04:07`. */
export function formatClock(milliseconds: number) {
  const seconds = Math.max(0, Math.round(milliseconds / 1000));
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const parts = hours ? [hours, minutes, seconds % 60] : [minutes, seconds % 60];
  return parts.map((part, index) => String(part).padStart(index ? 2 : 1, "0")).join(":");
}

/** A UTC day, which is given as `YYYY-MM-DD`. */
export function formatDay(
  day: string,
  options: Intl.DateTimeFormatOptions = { day: "numeric", month: "long" },
) {
  return new Date(day).toLocaleDateString(locale(), { ...options, timeZone: "UTC" });
}

/** A moment, in local time. */
export function formatTime(
  time: number,
  options: Intl.DateTimeFormatOptions = { dateStyle: "medium", timeStyle: "short" },
) {
  return new Date(time).toLocaleString(locale(), options);
}
