import { t } from "../i18n/language.js";
import { enterNewRoom } from "../room/enter.js";
import { dealNumber } from "../rules/cards.js";
import { VARIANT_NAMES } from "../rules/variants.js";
import { fill } from "../old/dom.js";
import { notice } from "../old/notice.js";

/** @param {PageContext} context */
export default async function dealPage(context) {
  const { main, params, query } = context;
  const deal = dealNumber(params.number);
  const variant = VARIANT_NAMES.find((name) => name === (query.get("variant") ?? "freecell"));
  if (!deal) return fill(main, notice(t("game.badNumber")));
  if (!variant) return fill(main, notice(t("game.badVariant")));
  await enterNewRoom(context, { mode: "solo", deal, variant });
}
