import { signal } from "@preact/signals";

/** Whether the tab is out of sight. */
export const tabHidden = signal(document.hidden);

document.addEventListener("visibilitychange", () => (tabHidden.value = document.hidden));
