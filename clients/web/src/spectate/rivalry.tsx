import { t } from "../i18n/language.js";
import type { Racers } from "../protocol/index.js";
import { nameInText } from "../ui/player.js";

/** How a room's two people have done in their races against each other. */
export function Rivalry({ room, racers }: { room: Room; racers?: Racers }) {
  const people = room.seats.filter(({ kind }) => kind === "human");
  if (!racers?.record?.played || people.length !== 2) return null;
  const [one, other] = people.map(({ player }) => nameInText(player));
  const { ahead, behind } = racers.record;
  return <span class="rivalry small">{t("tv.record", { one, ahead, behind, other })}</span>;
}
