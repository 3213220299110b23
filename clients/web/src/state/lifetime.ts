/** Hooks that tie timers and listeners to the life of a component. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { every } from "../app/timers.js";
import { socket } from "../net/socket.js";

/** Call `start` with a signal that aborts when the component goes, or when an input changes. */
export function useLifetime(start: (signal: AbortSignal) => void, inputs: unknown[]) {
  useLayoutEffect(() => {
    const life = new AbortController();
    start(life.signal);
    return () => life.abort();
  }, inputs);
}

/** The server's clock. The component is drawn again at each interval, unless that is null. */
export function useNow(milliseconds: number | null = 1000) {
  const [, setTime] = useState(0);
  useLifetime(
    (signal) => milliseconds && every(milliseconds, signal, () => setTime(socket.now())),
    [milliseconds],
  );
  return socket.now();
}

/** Call `react` whenever an input has changed, but not when the component first shows. */
export function useOnChange(react: () => unknown, inputs: unknown[]) {
  const isFirst = useRef(true);
  useLayoutEffect(() => {
    if (!isFirst.current) react();
    isFirst.current = false;
  }, inputs);
}
