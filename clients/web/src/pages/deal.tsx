import type { PageProps } from "../app/navigation.js";
import { t } from "../i18n/language.js";
import { NewRoom } from "../room/new-room.js";
import { dealNumber } from "../rules/cards.js";
import { VARIANT_NAMES } from "../rules/variants.js";
import { Notice } from "../ui/notice.js";

export default function DealPage({ params, query }: PageProps) {
  const deal = dealNumber(params.number);
  const variant = VARIANT_NAMES.find((name) => name === (query.get("variant") ?? "freecell"));
  if (!deal) return <Notice title={t("game.badNumber")} />;
  if (!variant) return <Notice title={t("game.badVariant")} />;
  return <NewRoom fields={{ mode: "solo", deal, variant }} />;
}
