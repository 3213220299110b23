import { useTitle } from "../app/frame.js";
import { t } from "../i18n/language.js";
import { Notice } from "../ui/notice.js";

export default function MissingPage() {
  useTitle(t("missing"));
  return <Notice title={t("missing")} />;
}
