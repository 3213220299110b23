import type { ComponentChildren } from "preact";

import { useTitle } from "../app/frame.js";
import { CardPicture, SuitMark } from "../board/pictures.js";
import { t } from "../i18n/language.js";
import { RetentionNote } from "../me/retention.js";
import { LinkButton } from "../ui/buttons.js";
import { Icon } from "../ui/icon.js";

const STRATEGY = ["look", "cells", "column", "low", "homes"];

interface SectionProps {
  name: string;
  children: ComponentChildren;
}

/** The cards are given with spaces between them, from the back of the pile to its front. */
function Pile({ cards }: { cards: string }) {
  return (
    <span class="pile">
      {cards.split(" ").map((card) => (
        <CardPicture key={card} card={card} large={false} />
      ))}
    </span>
  );
}

function Rule({ name, children }: SectionProps) {
  return (
    <section class="panel rule">
      <div class="felt illustration">{children}</div>
      <h2>{t(`rules.${name}`)}</h2>
      <p>{t(`rules.${name}Text`)}</p>
    </section>
  );
}

function Topic({ name, children }: SectionProps) {
  return (
    <section class="panel stack">
      <h2>{t(`rules.${name}`)}</h2>
      {children}
    </section>
  );
}

function Term({ name, children }: SectionProps) {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

export default function RulesPage() {
  useTitle(t("nav.rules"));
  return (
    <div class="page">
      <div class="stack tight">
        <h1>{t("rules.title")}</h1>
        <p class="muted">{t("rules.lead")}</p>
      </div>
      <div class="rules">
        <Rule name="goal">
          <Pile cards="3C" />
          <Pile cards="AD" />
          <Pile cards="2H" />
          <span class="slot">
            <SuitMark suit="S" />
          </span>
        </Rule>
        <Rule name="columns">
          <Pile cards="8H" />
          <Icon name="next" />
          <Pile cards="TD 9S" />
        </Rule>
        <Rule name="cells">
          <Pile cards="KS" />
          <Icon name="next" />
          <span class="slot" />
          <Pile cards="4D" />
        </Rule>
        <Rule name="runs">
          <Pile cards="JC TH 9S" />
          <Icon name="next" />
          <Pile cards="QD" />
        </Rule>
      </div>
      <Topic name="strategy">
        <ol class="strategy">
          {STRATEGY.map((name) => (
            <li key={name}>
              <b>{t(`rules.strategy.${name}`)}</b>
              {t(`rules.strategy.${name}Text`)}
            </li>
          ))}
        </ol>
      </Topic>
      <div class="columns">
        <Topic name="score">
          <dl class="score-rules">
            <Term name={t("rules.scoreCard")}>+10</Term>
            <Term name={t("rules.scoreUndo")}>−10</Term>
            <Term name={t("rules.scoreWin")}>{t("rules.scoreBonus")}</Term>
          </dl>
          <p class="muted">{t("rules.scoreText")}</p>
        </Topic>
        <Topic name="buttons">
          <p>{t("rules.inputText")}</p>
          <p>{t("rules.hintText")}</p>
          <p>{t("rules.finishText")}</p>
        </Topic>
        <Topic name="daily">
          <p>{t("rules.dailyText")}</p>
          <p class="muted">{t("daily.order")}</p>
        </Topic>
      </div>
      <div class="columns">
        <Topic name="races">
          <p>{t("rules.racesText")}</p>
          <RetentionNote />
        </Topic>
        <Topic name="variants">
          <dl class="variant-rules">
            <Term name={t("rules.difficulty")}>{t("rules.difficultyText")}</Term>
            <Term name={t("rules.fewerCells")}>{t("rules.fewerCellsText")}</Term>
            <Term name={t("variant.bakers")}>{t("rules.bakers")}</Term>
            <Term name={t("variant.seahaven")}>{t("rules.seahaven")}</Term>
          </dl>
        </Topic>
      </div>
      <div class="row centre">
        <LinkButton class="primary large" href="/learn">
          {t("rules.learn")}
        </LinkButton>
        <p class="muted small">{t("rules.learnText")}</p>
      </div>
    </div>
  );
}
