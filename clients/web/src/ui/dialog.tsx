/** Modal dialogs. */

import { signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { t } from "../i18n/language.js";
import { Button, IconButton } from "./buttons.js";

const DOUBLE_TAP_MILLISECONDS = 500;

interface DialogProps {
  title: string;
  onClose: () => void;
  /** Only its own buttons close it, and neither Esc nor a click beside it does. */
  stays?: boolean;
  class?: string;
  children: ComponentChildren;
}

/** A modal dialog, which is open for as long as it is rendered. */
export function Dialog({ title, onClose, stays, children, class: style }: DialogProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const element = dialog.current!;
    element.showModal();
    // Closing it before it is removed gives the focus back to what opened it.
    return () => element.close();
  }, []);
  // A browser closes a dialog on a second Esc even if `cancel` is prevented, so it is opened again.
  const closed = () =>
    dialog.current?.isConnected && (stays ? dialog.current.showModal() : onClose());
  return (
    <dialog
      ref={dialog}
      class={style}
      aria-label={title}
      onCancel={(event) => stays && event.preventDefault()}
      onClose={closed}
      onClick={(event) => event.target === dialog.current && !stays && onClose()}
    >
      <div class="stack">
        <div class="spread">
          <h2>{title}</h2>
          {!stays && <IconButton icon="close" label={t("close")} onClick={onClose} />}
        </div>
        {children}
      </div>
    </dialog>
  );
}

interface Shown {
  key: number;
  draw: (close: () => void) => ComponentChildren;
  close: () => void;
  outlivesPage: boolean;
}

const shown = signal<Shown[]>([]);
let lastKey = 0;

/**
 * Open a `Dialog` from an event's handler. `draw` is called again whenever a signal that it reads
 * changes. Resolves when the dialog has closed, which it also does when its page is left, unless
 * it `outlivesPage`.
 */
export function showDialog(draw: Shown["draw"], { outlivesPage = false } = {}): Promise<void> {
  return new Promise((resolve) => {
    const key = ++lastKey;
    const close = () => {
      shown.value = shown.peek().filter((dialog) => dialog.key !== key);
      resolve();
    };
    shown.value = [...shown.peek(), { key, draw, close, outlivesPage }];
  });
}

export function closeDialogs() {
  for (const { close, outlivesPage } of shown.peek()) if (!outlivesPage) close();
}

function ShownDialog({ dialog }: { dialog: Shown }) {
  return <>{dialog.draw(dialog.close)}</>;
}

/** Where the dialogs of `showDialog` are drawn. */
export function Dialogs() {
  return (
    <>
      {shown.value.map((dialog) => (
        <ShownDialog key={dialog.key} dialog={dialog} />
      ))}
    </>
  );
}

/** Ask before something that cannot be taken back. */
export async function confirmed(title: string, text: string, action: string) {
  let agreed = false;
  const askedAt = performance.now();
  await showDialog((close) => {
    const agree = (event: MouseEvent) => {
      // The second tap of a double tap lands on whatever has opened under the finger.
      if (event.detail > 1 && event.timeStamp - askedAt < DOUBLE_TAP_MILLISECONDS) return;
      agreed = true;
      close();
    };
    return (
      <Dialog title={title} onClose={close}>
        <p>{text}</p>
        <div class="row end">
          <Button autofocus onClick={close}>
            {t("cancel")}
          </Button>
          <button class="button danger" onClick={agree}>
            {action}
          </button>
        </div>
      </Dialog>
    );
  });
  return agreed;
}
