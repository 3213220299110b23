import type { ComponentChildren } from "preact";

import { t } from "../i18n/language.js";

/** A page that holds one statement, and by default the way home. */
export function Notice({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="notice">
      <h1>{title}</h1>
      {children ?? (
        <a class="button primary" href="/">
          {t("nav.home")}
        </a>
      )}
    </div>
  );
}
