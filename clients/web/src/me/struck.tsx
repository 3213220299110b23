import { formatDay, t } from "../i18n/language.js";

/** Tells a player that a moderator has struck their result of a day, and where to write about it. */
export function StruckNote({ day }: { day: string }) {
  return (
    <p class="struck-note small">
      {t("me.struck", { day: formatDay(day) })} <a href="/about">{t("me.struckContact")}</a>
    </p>
  );
}
