/** What a page shows until it has what it needs. */

import { useLayoutEffect } from "preact/hooks";

import { explain, t } from "../i18n/language.js";
import { isTemporary } from "../net/errors.js";
import { obstacle } from "../net/obstacle.js";
import { OfflineOffer } from "../offline/offer.js";
import type { Outcome } from "../state/answers.js";
import { Notice } from "../ui/notice.js";

/** Marks the page as busy, which the styles show as a spinner. */
export function Loading() {
  useLayoutEffect(() => {
    const main = document.querySelector("main")!;
    main.setAttribute("aria-busy", "true");
    return () => main.removeAttribute("aria-busy");
  }, []);
  return null;
}

/** Says why the page cannot be shown. While the server is away, it offers a game that needs none. */
export function Failure({ error }: { error: unknown }) {
  if (!isTemporary(error)) return <Notice title={explain(error)} />;
  return (
    <Notice title={explain(error)}>
      <p class="muted">{t(obstacle.value ? `obstacle.${obstacle.value}` : "retrying")}</p>
      <OfflineOffer />
    </Notice>
  );
}

/** Stands for a whole page while any of these outcomes has no value. */
export function Pending({ of }: { of: Outcome[] }) {
  const failed = of.find(({ value, error }) => value === undefined && error);
  return failed ? <Failure error={failed.error} /> : <Loading />;
}
