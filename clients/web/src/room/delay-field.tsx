/** How far behind the players a race's or an event's spectators are kept. */

import { t } from "../i18n/language.js";
import { Field, Select } from "../ui/fields.js";

const USUAL_SECONDS = [0, 10, 20, 30, 60, 120];

export function DelayField({ initial }: { initial: number }) {
  const options = [...new Set([...USUAL_SECONDS, initial])]
    .sort((one, other) => one - other)
    .map((count) => [count, count ? t("event.seconds", { count }) : t("race.delay.none")] as const);
  return (
    <Field label={t("race.delay")}>
      <Select name="delay" options={options} initial={initial} />
    </Field>
  );
}
