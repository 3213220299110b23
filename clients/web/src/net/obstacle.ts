/** Finds out why the socket will not open while the server is up. */

import { signal } from "@preact/signals";

const UPGRADE_REQUIRED = 426;
const PROBE_MILLISECONDS = 5000;

/** A proxy drops WebSockets, or its sign-in has run out. Null while neither is known. */
export const obstacle = signal<"proxy" | "signIn" | null>(null);

let hasOpened = false;
let failures = 0;
/** Whether the server answered a plain request after the last failure. */
let wasReached = false;

export function noteSocketOpened() {
  [hasOpened, failures, wasReached] = [true, 0, false];
  obstacle.value = null;
}

/** The proxy is blamed only for a failure that lies between two plain requests that succeeded. */
export async function noteSocketFailed() {
  // Asking again would have the browser ask for the password again.
  if (++failures < (hasOpened ? 4 : 1) || obstacle.value === "signIn") return;
  const isBlamed = wasReached && !hasOpened;
  // With `dropped`, the server tells its host too.
  const response = await fetch(`${location.origin}/ws${isBlamed ? "?dropped" : ""}`, {
    redirect: "manual",
    signal: AbortSignal.timeout(PROBE_MILLISECONDS),
  }).catch(() => null);
  if (!failures) return;
  wasReached = response?.status === UPGRADE_REQUIRED;
  if (response?.type === "opaqueredirect" || [401, 403].includes(response?.status ?? 0)) {
    obstacle.value = "signIn";
  } else {
    obstacle.value = isBlamed && wasReached ? "proxy" : null;
  }
}
