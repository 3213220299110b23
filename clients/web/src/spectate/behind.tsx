/** Tells a spectator that the boards are not live. */

import { t } from "../i18n/language.js";

export function Behind({ room: { behind, phase } }: { room: Room }) {
  if (!behind || phase !== "playing") return null;
  return <span class="badge behind">{t("stands.behind", { count: behind })}</span>;
}
