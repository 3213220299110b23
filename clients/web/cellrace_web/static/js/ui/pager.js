/** The pages of a long list. */

import { t } from "../i18n/language.js";
import { actionButton } from "./buttons.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

/** Buttons that turn the pages of a long list. @param {number} offset @param {number} size @param {number} total @param {(offset: number) => unknown} turn */
export function pager(offset, size, total, turn) {
  /** @param {"previous" | "next"} name @param {number} to */
  const button = (name, to) => {
    const attributes = {
      class: "icon-button",
      "aria-label": t(`page.${name}`),
      "data-focus": name,
    };
    return actionButton(
      { ...attributes, disabled: to < 0 || to >= total },
      () => turn(to),
      icon(name),
    );
  };
  const range = t("page.range", { from: offset + 1, to: Math.min(total, offset + size), total });
  return (
    total > size &&
    h(
      "div",
      { class: "row centre small" },
      button("previous", offset - size),
      range,
      button("next", offset + size),
    )
  );
}
