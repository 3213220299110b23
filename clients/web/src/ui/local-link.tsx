import { t } from "../i18n/language.js";
import { linkByMachine, linksAreLocal } from "../net/site.js";
import { useAnswer } from "../state/answers.js";
import { Button } from "./buttons.js";

/** Stands beside a link or a QR code, and speaks only if that would not work for other people. */
export function LocalLinkNote() {
  const isLocal = linksAreLocal();
  const url = useAnswer("GET /site", isLocal ? {} : null).value?.machine_url;
  if (!isLocal) return null;
  return (
    <div class="local-link">
      {t("link.local")}
      {url && (
        <Button class="small" onClick={() => linkByMachine(url)}>
          {t("link.useMachine", { address: new URL(url).host })}
        </Button>
      )}
    </div>
  );
}
