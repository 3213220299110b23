/** How long this server keeps games and guests. */

import { locale, t } from "../i18n/language.js";
import type { Retention } from "../protocol/index.js";
import { useAnswer } from "../state/answers.js";

const days = (count: number) =>
  count.toLocaleString(locale(), { style: "unit", unit: "day", unitDisplay: "long" });

/** The values for the texts that speak of retention. */
export function retentionInWords({ game_days, idle_days }: Retention) {
  return { games: days(game_days), idle: days(idle_days), both: days(game_days + idle_days) };
}

export function RetentionNote() {
  const retention = useAnswer("GET /retention").value;
  if (!retention) return null;
  return <p class="muted small retention">{t("me.retention", retentionInWords(retention))}</p>;
}
