import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import { t } from "../i18n/language.js";
import { Button } from "./buttons.js";

/** A button that uncovers the actions which are seldom wanted. */
export function More({ children }: { children: ComponentChildren }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button class="more" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        {t("more")}
      </Button>
      {isOpen && <div class="result-links">{children}</div>}
    </>
  );
}
