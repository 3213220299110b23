/** Buttons, and work that takes a moment. */

import { useSignal } from "@preact/signals";
import type { ComponentProps } from "preact";

import { explain } from "../i18n/language.js";
import { isAbort } from "../net/errors.js";
import { classes } from "./classes.js";
import { Icon, type IconName } from "./icon.js";
import { toast } from "./toast.js";

type ButtonProps = Omit<ComponentProps<"button">, "class" | "onClick"> & {
  class?: string;
  onClick?: () => unknown;
};

/** Runs one piece of work at a time, and explains its failure in a toast. */
export function useWork() {
  const busy = useSignal(false);
  async function run(work: () => unknown) {
    if (busy.peek()) return;
    busy.value = true;
    try {
      await work();
    } catch (error) {
      if (!isAbort(error)) toast(explain(error));
    } finally {
      busy.value = false;
    }
  }
  return { busy: busy.value, run };
}

/**
 * A button whose `onClick` may take a moment: a second press is ignored, and a failure is explained.
 * `class` adds to `button`, as `primary` does.
 */
export function Button({ icon, children, onClick, ...props }: ButtonProps & { icon?: IconName }) {
  const { busy, run } = useWork();
  return (
    <button
      type="button"
      aria-busy={busy || undefined}
      {...props}
      class={classes("button", props.class)}
      onClick={onClick && (() => run(onClick))}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

/** A button that shows only an icon. Its `onClick` is treated as a `Button`'s is. */
export function IconButton({
  icon,
  label,
  onClick,
  ...props
}: ButtonProps & { icon: IconName; label: string }) {
  const { run } = useWork();
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      {...props}
      class={classes("icon-button", props.class)}
      onClick={onClick && (() => run(onClick))}
    >
      <Icon name={icon} />
    </button>
  );
}

/** A link that looks like a button. */
export function LinkButton({
  icon,
  children,
  ...props
}: Omit<ComponentProps<"a">, "class"> & { class?: string; icon?: IconName }) {
  return (
    <a {...(props as ComponentProps<"a">)} class={classes("button", props.class)}>
      {icon && <Icon name={icon} />}
      {children}
    </a>
  );
}
