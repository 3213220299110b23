import { t } from "../i18n/language.js";
import type { Paging } from "../state/pages.js";
import { IconButton } from "./buttons.js";

/** Buttons that turn the pages of a long list. A list of one page has none. */
export function Pager({ offset, size, total, turn }: Paging) {
  if (total <= size) return null;
  const button = (name: "previous" | "next", to: number) => (
    <IconButton
      icon={name}
      label={t(`page.${name}`)}
      disabled={to < 0 || to >= total}
      onClick={() => turn(to)}
    />
  );
  return (
    <div class="row centre small">
      {button("previous", offset - size)}
      {t("page.range", { from: offset + 1, to: Math.min(total, offset + size), total })}
      {button("next", offset + size)}
    </div>
  );
}
