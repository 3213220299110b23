/** A month of daily games, marked with how each went. */

import { useState } from "preact/hooks";

import { formatDay, locale, t } from "../i18n/language.js";
import { useAnswer } from "../state/answers.js";
import { useOnChange } from "../state/lifetime.js";
import { IconButton } from "../ui/buttons.js";
import { DAY_MILLISECONDS, dayAt } from "./days.js";

const A_SUNDAY = Date.UTC(2023, 0, 1);
const WEEK_FROM_SUNDAY = ["en", "en-US", "en-CA"];

/** The first moment of a month, which is given as `YYYY-MM`, or of a later one. */
function startOf(month: string, later = 0) {
  const [year, number] = month.split("-").map(Number);
  return Date.UTC(year, number - 1 + later);
}

const daysFrom = (start: number, length: number) =>
  Array.from({ length }, (_, index) => dayAt(start + index * DAY_MILLISECONDS));

interface Props {
  chosen: string;
  today: string;
  /** The days on which the viewer has a result, and whether each was a win. */
  won: Record<string, boolean>;
}

export function Calendar({ chosen, today, won }: Props) {
  const [turnedTo, turn] = useState<string>();
  const month = turnedTo ?? chosen.slice(0, 7);
  const dealt = useAnswer("GET /days", { month });
  useOnChange(dealt.reload, [today]);
  const start = startOf(month);
  const weekStart = WEEK_FROM_SUNDAY.includes(locale()) ? 0 : 1;
  const firstColumn = ((new Date(start).getUTCDay() - weekStart + 7) % 7) + 1;

  function cell(day: string, index: number) {
    const style = { gridColumnStart: index ? undefined : `${firstColumn}` };
    if (day !== today && !dealt.value?.days.some((one) => one.day === day)) {
      return (
        <span key={day} class="undealt" style={style}>
          {index + 1}
        </span>
      );
    }
    const outcome = day in won ? (won[day] ? "won" : "resigned") : undefined;
    return (
      <a
        key={day}
        href={`/daily?day=${day}`}
        class={outcome}
        style={style}
        aria-label={formatDay(day) + (outcome ? `: ${t(`status.${outcome}`)}` : "")}
        aria-current={day === chosen ? "date" : undefined}
      >
        {index + 1}
      </a>
    );
  }

  function turnButton(name: "previous" | "next", later: number) {
    const to = dayAt(startOf(month, later)).slice(0, 7);
    const label = t(`daily.${name}Month`);
    return <IconButton icon={name} label={label} disabled={to > today} onClick={() => turn(to)} />;
  }

  return (
    <section class="panel stack">
      <div class="spread">
        {turnButton("previous", -1)}
        <h2 class="month">{formatDay(dayAt(start), { month: "long", year: "numeric" })}</h2>
        {turnButton("next", 1)}
      </div>
      <div class="calendar">
        {daysFrom(A_SUNDAY + weekStart * DAY_MILLISECONDS, 7).map((day) => (
          <b key={day} aria-hidden>
            {formatDay(day, { weekday: "short" })}
          </b>
        ))}
        {daysFrom(start, (startOf(month, 1) - start) / DAY_MILLISECONDS).map(cell)}
      </div>
      <p class="muted small">{t("daily.calendar")}</p>
    </section>
  );
}
