/** A month of daily games, marked with how each went. */

import { formatDay, locale, t } from "../i18n/language.js";
import { api } from "../old/api.js";
import { actionButton } from "../old/buttons.js";
import { fill, h } from "../old/dom.js";
import { icon } from "../old/icons.js";
import { DAY_MILLISECONDS, dayAt } from "./days.js";

const A_SUNDAY = Date.UTC(2023, 0, 1);

/** @param {string} month @param {number} later */
function startOf(month, later = 0) {
  const [year, number] = month.split("-").map(Number);
  return Date.UTC(year, number - 1 + later);
}

/** @param {{chosen: string, today: string, won: Record<string, boolean>}} marks @param {AbortSignal} signal */
export async function calendar({ chosen, today, won }, signal) {
  const element = h("section", { class: "panel stack" });
  const weekStart = locale() === "en" || locale() === "en-US" || locale() === "en-CA" ? 0 : 1;

  /** @param {string} day @param {boolean} dealt */
  function cell(day, dealt) {
    const number = Number(day.slice(8));
    if (!dealt) return h("span", { class: "undealt" }, number);
    const outcome = day in won ? (won[day] ? "won" : "resigned") : null;
    const label = [formatDay(day), outcome && t(`status.${outcome}`)].filter(Boolean).join(": ");
    const current = day === chosen ? "date" : null;
    return h(
      "a",
      { href: `/daily?day=${day}`, class: outcome, "aria-label": label, "aria-current": current },
      number,
    );
  }

  /** @param {string} month */
  async function show(month) {
    /** @type {{days: Day[]}} */
    const { days } = await api(`/days?month=${month}`, { signal });
    const start = startOf(month);
    const length = (startOf(month, 1) - start) / DAY_MILLISECONDS;
    const weekdays = Array.from({ length: 7 }, (_, index) => {
      const day = dayAt(A_SUNDAY + (weekStart + index) * DAY_MILLISECONDS);
      return h("b", { "aria-hidden": true }, formatDay(day, { weekday: "short" }));
    });
    const cells = Array.from({ length }, (_, index) => {
      const day = dayAt(start + index * DAY_MILLISECONDS);
      return cell(
        day,
        days.some((one) => one.day === day),
      );
    });
    cells[0].style.gridColumnStart = String(
      ((new Date(start).getUTCDay() - weekStart + 7) % 7) + 1,
    );
    /** @param {"previous" | "next"} name @param {number} later */
    const turn = (name, later) => {
      const to = dayAt(startOf(month, later)).slice(0, 7);
      const attributes = {
        class: "icon-button",
        "aria-label": t(`daily.${name}Month`),
        "data-focus": name,
      };
      return actionButton({ ...attributes, disabled: to > today }, () => show(to), icon(name));
    };
    fill(
      element,
      h(
        "div",
        { class: "spread" },
        turn("previous", -1),
        h("h2", { class: "month" }, formatDay(dayAt(start), { month: "long", year: "numeric" })),
        turn("next", 1),
      ),
      h("div", { class: "calendar" }, weekdays, cells),
      h("p", { class: "muted small" }, t("daily.calendar")),
    );
    return days;
  }

  const days = await show(chosen.slice(0, 7));
  return { element, day: days.find(({ day }) => day === chosen) };
}
