import { t } from "../i18n/language.js";
import { classes } from "../ui/classes.js";
import { Icon } from "../ui/icon.js";

interface Props {
  seat: { tally: Tally | null; place?: number | null };
  connected: boolean;
}

/** How a seat stands, where it is not simply playing. */
export function StandingBadge({ seat: { tally, place }, connected }: Props) {
  if (place) {
    return (
      <span class={classes("badge", place === 1 && "gold")}>
        {tally?.status === "won" && <Icon name="trophy" />}
        {t("seat.place", { place })}
      </span>
    );
  }
  if (tally && tally.status !== "playing")
    return <span class="badge">{t(`status.${tally.status}`)}</span>;
  return connected ? null : <span class="badge away">{t("seat.away")}</span>;
}
