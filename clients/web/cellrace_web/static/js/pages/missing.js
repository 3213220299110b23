import { setTitle } from "../app/router.js";
import { t } from "../i18n/language.js";
import { fill } from "../ui/dom.js";
import { notice } from "../ui/notice.js";

/** @param {PageContext} context */
export default function missingPage({ main }) {
  setTitle(t("missing"));
  fill(main, notice(t("missing")));
}
