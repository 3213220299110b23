import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

import en from "../src/i18n/en.js";
import ru from "../src/i18n/ru.js";
import { VARIANT_NAMES } from "../src/rules/variants.js";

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

test("all languages have the same keys", () => {
  for (const own of Object.values(words))
    assert.deepEqual(Object.keys(own).sort(), Object.keys(en).sort());
});

test("every variant has a name", () => {
  for (const name of VARIANT_NAMES) assert.ok(`variant.${name}` in en, name);
});

test("all languages fill in the same values", () => {
  for (const own of Object.values(words)) {
    for (const key in en) assert.deepEqual(blanks(own[key]), blanks(en[key]), key);
  }
});

test("a counted entry has every plural form of its language", () => {
  for (const key in words.en) {
    if (Object.values(words).every((own) => typeof own[key] === "string")) continue;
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
