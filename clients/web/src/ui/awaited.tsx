import { explain } from "../i18n/language.js";

/** Stands for a part of a page that has no answer yet, and says why if asking has failed. */
export function Awaited({ error }: { error?: unknown }) {
  return (
    <p class="empty" role="status">
      {error ? explain(error) : "…"}
    </p>
  );
}
