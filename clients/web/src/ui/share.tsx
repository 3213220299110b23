/** Passing a text or a link on. */

import { t } from "../i18n/language.js";
import { isAbort } from "../net/errors.js";
import { linksAreLocal, linkTo } from "../net/site.js";
import { Button } from "./buttons.js";
import { Dialog, showDialog } from "./dialog.js";
import { Field } from "./fields.js";
import { LocalLinkNote } from "./local-link.js";
import { toast } from "./toast.js";

const selectAll = (event: FocusEvent) => (event.currentTarget as HTMLInputElement).select();

/** A site on plain HTTP has no clipboard, so there the text is shown, ready selected. */
export async function copyText(text: string) {
  const isLocal = linksAreLocal() && text.includes(linkTo("/"));
  try {
    await navigator.clipboard.writeText(text);
    toast(t(isLocal ? "link.copiedLocal" : "copied"));
  } catch {
    void showDialog((close) => (
      <Dialog title={t("copy")} onClose={close}>
        <textarea
          readOnly
          autofocus
          rows={6}
          aria-label={t("copy")}
          value={text}
          onFocus={selectAll}
        />
      </Dialog>
    ));
  }
}

/** The share sheet on a touch screen, and the clipboard elsewhere. */
export async function shareText(text: string) {
  if (!navigator.share || !matchMedia("(pointer: coarse)").matches) return copyText(text);
  await navigator.share({ text }).catch((error) => (isAbort(error) ? undefined : copyText(text)));
}

/** A link to pass on, with a button that shares it. */
export function LinkField({ label, link }: { label: string; link: string }) {
  return (
    <div class="stack tight">
      <div class="joined">
        <Field label={label}>
          <input readOnly value={link} onFocus={selectAll} />
        </Field>
        <Button icon="copy" onClick={() => shareText(link)}>
          {t("copy")}
        </Button>
      </div>
      <LocalLinkNote />
    </div>
  );
}
