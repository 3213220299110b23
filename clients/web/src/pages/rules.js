import { setTitle } from "../old/router.js";
import { cardPicture, suitMark } from "../board/art.js";
import { t } from "../i18n/language.js";
import { retentionNote } from "../me/games.js";
import { SUITS } from "../rules/cards.js";
import { fill, h, stylesheet } from "../old/dom.js";
import { icon } from "../old/icons.js";

const STRATEGY = ["look", "cells", "column", "low", "homes"];

/** @param {...string} cards */
const pile = (...cards) =>
  h(
    "span",
    { class: "pile" },
    cards.map((card) => cardPicture(card, false)),
  );

/** @param {Child} [mark] */
const slot = (mark) => h("span", { class: "slot" }, mark);

const arrow = () => icon("next");

/** @param {string} name @param {...Child} picture */
function rule(name, ...picture) {
  return h(
    "section",
    { class: "panel rule" },
    h("div", { class: "felt illustration" }, picture),
    h("h2", null, t(`rules.${name}`)),
    h("p", null, t(`rules.${name}Text`)),
  );
}

/** @param {string} name @param {...Child} children */
const topic = (name, ...children) =>
  h("section", { class: "panel stack" }, h("h2", null, t(`rules.${name}`)), children);

/** @param {string} style @param {[Child, Child][]} rows */
const terms = (style, rows) =>
  h(
    "dl",
    { class: style },
    rows.map(([term, meaning]) => h("div", null, h("dt", null, term), h("dd", null, meaning))),
  );

/** @param {PageContext} context */
export default async function rulesPage({ main, signal }) {
  setTitle(t("nav.rules"));
  await Promise.all([stylesheet("pages"), stylesheet("rules")]);
  const strategy = STRATEGY.map((name) =>
    h("li", null, h("b", null, t(`rules.strategy.${name}`)), t(`rules.strategy.${name}Text`)),
  );
  const score = terms("score-rules", [
    [t("rules.scoreCard"), "+10"],
    [t("rules.scoreUndo"), "−10"],
    [t("rules.scoreWin"), t("rules.scoreBonus")],
  ]);
  const variants = terms("variant-rules", [
    [t("rules.difficulty"), t("rules.difficultyText")],
    [t("rules.fewerCells"), t("rules.fewerCellsText")],
    [t("variant.bakers"), t("rules.bakers")],
    [t("variant.seahaven"), t("rules.seahaven")],
  ]);
  fill(
    main,
    h(
      "div",
      { class: "page" },
      h(
        "div",
        { class: "stack tight" },
        h("h1", null, t("rules.title")),
        h("p", { class: "muted" }, t("rules.lead")),
      ),
      h(
        "div",
        { class: "rules" },
        rule("goal", pile("3C"), pile("AD"), pile("2H"), slot(suitMark(SUITS[3]))),
        rule("columns", pile("8H"), arrow(), pile("TD", "9S")),
        rule("cells", pile("KS"), arrow(), slot(), pile("4D")),
        rule("runs", pile("JC", "TH", "9S"), arrow(), pile("QD")),
      ),
      topic("strategy", h("ol", { class: "strategy" }, strategy)),
      h(
        "div",
        { class: "columns" },
        topic("score", score, h("p", { class: "muted" }, t("rules.scoreText"))),
        topic(
          "buttons",
          ["input", "hint", "finish"].map((name) => h("p", null, t(`rules.${name}Text`))),
        ),
        topic(
          "daily",
          h("p", null, t("rules.dailyText")),
          h("p", { class: "muted" }, t("daily.order")),
        ),
      ),
      h(
        "div",
        { class: "columns" },
        topic("races", h("p", null, t("rules.racesText")), retentionNote(signal)),
        topic("variants", variants),
      ),
      h(
        "div",
        { class: "row centre" },
        h("a", { class: "button primary large", href: "/learn" }, t("rules.learn")),
        h("p", { class: "muted small" }, t("rules.learnText")),
      ),
    ),
  );
}
