/** What a page that cannot reach the server offers in its place. */

import { navigate } from "../old/router.js";
import { t } from "../i18n/language.js";
import { outbox } from "../net/outbox.js";
import { anyDeal, dealNumber } from "../rules/cards.js";
import { h } from "../old/dom.js";
import { form, numberField, variantField } from "../room/deal-form.js";
import { dealAddress } from "../room/terms.js";

export function offlineOffer() {
  /** @param {Record<string, string>} values */
  const deal = ({ number, variant }) =>
    navigate(dealAddress(dealNumber(number) ?? anyDeal(), /** @type {VariantName} */ (variant)));
  const unfinished = outbox.own().map(([, { offline, moves }]) => {
    if (!offline || offline.ended) return null;
    const words = [t("dealNumber", { deal: offline.deal }), t("moves", { count: moves.length })];
    const href = dealAddress(offline.deal, offline.variant);
    return h("a", { class: "button", href }, t("offline.resume", { game: words.join(", ") }));
  });
  const fields = [variantField(), numberField({ placeholder: t("menu.anyNumber") })];
  return h(
    "section",
    { class: "panel stack offline-offer" },
    h("p", null, t("offline.offer")),
    unfinished,
    form(deal, t("offline.play"), h("div", { class: "fields" }, fields)),
  );
}
