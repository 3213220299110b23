/** What a page that cannot reach the server offers in its place. */

import { navigate } from "../app/navigation.js";
import { t } from "../i18n/language.js";
import { outbox } from "../net/outbox.js";
import { NumberField, VariantField } from "../room/deal-fields.js";
import { dealAddress, roomTitle } from "../room/terms.js";
import { anyDeal, dealNumber } from "../rules/cards.js";
import { LinkButton } from "../ui/buttons.js";
import { Form, Submit } from "../ui/fields.js";
import { keptGames, ownSeat } from "./kept-games.js";

const STORED_GAMES_OFFERED = 10;

/** The unfinished games on this device: those begun offline, and then those that have a room. */
function unfinishedGames() {
  const local = outbox.own().flatMap(([, { offline, moves }]) => {
    if (!offline || offline.ended) return [];
    const { deal, variant } = offline;
    return {
      href: dealAddress(deal, variant),
      title: t("dealNumber", { deal }),
      count: moves.length,
    };
  });
  const stored = keptGames().flatMap((kept) => {
    const unsent = outbox.read(kept.room.room);
    const count = ownSeat(kept).tally!.moves + (unsent?.moves.length ?? 0);
    return unsent?.ended
      ? []
      : { href: `/room/${kept.room.room}`, title: roomTitle(kept.room), count };
  });
  return [...local, ...stored.slice(0, STORED_GAMES_OFFERED)];
}

export function OfflineOffer() {
  const deal = ({ number, variant }: Record<string, string>) =>
    navigate(dealAddress(dealNumber(number) ?? anyDeal(), variant as VariantName));
  return (
    <section class="panel stack offline-offer">
      <p>{t("offline.offer")}</p>
      <Form onSubmit={deal}>
        <div class="fields">
          <VariantField />
          <NumberField placeholder={t("menu.anyNumber")} />
        </div>
        <Submit class="primary">{t("offline.play")}</Submit>
      </Form>
      {unfinishedGames().map(({ href, title, count }) => (
        <LinkButton key={href} href={href}>
          {t("offline.resume", { game: `${title}, ${t("moves", { count })}` })}
        </LinkButton>
      ))}
    </section>
  );
}
