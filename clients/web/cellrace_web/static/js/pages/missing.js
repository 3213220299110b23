import { fill } from "../dom.js";
import { t } from "../i18n.js";
import { notice } from "../parts.js";
import { setTitle } from "../router.js";

/** @param {PageContext} context */
export default function missingPage({ main }) {
  setTitle(t("missing"));
  fill(main, notice(t("missing")));
}
