import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

import en from "../src/i18n/en.js";
import ru from "../src/i18n/ru.js";

const SOURCE = new URL("../src/", import.meta.url);
const PLURAL_FORMS = { en: ["one", "other"], ru: ["one", "few", "many"] };

const words = { en, ru };
const forms = (entry) => (typeof entry === "string" ? [entry] : Object.values(entry));
const blanks = (entry) =>
  [
    ...new Set(
      forms(entry)
        .join()
        .match(/\{\w+\}/g),
    ),
  ].sort();

test("both languages have the same keys", () => {
  assert.deepEqual(Object.keys(words.ru).sort(), Object.keys(words.en).sort());
});

test("both languages fill in the same values", () => {
  for (const key in words.en) assert.deepEqual(blanks(words.ru[key]), blanks(words.en[key]), key);
});

test("a counted entry has every plural form of its language", () => {
  for (const key in words.en) {
    if (typeof words.en[key] === "string" && typeof words.ru[key] === "string") continue;
    for (const language in words) {
      assert.deepEqual(Object.keys(words[language][key]), PLURAL_FORMS[language], key);
    }
  }
});

test("every key that the pages name has words", () => {
  const modules = readdirSync(SOURCE, { recursive: true }).filter((name) =>
    /\.(js|tsx?)$/.test(name),
  );
  const source = modules.map((name) => readFileSync(new URL(name, SOURCE), "utf8")).join();
  const keys = [...source.matchAll(/\bt\(\s*"([^"]+)"/g)].map((match) => match[1]);
  assert.ok(keys.length > 0);
  assert.deepEqual(
    keys.filter((key) => !(key in words.en)),
    [],
  );
});
