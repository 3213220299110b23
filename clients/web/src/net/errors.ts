/** Requests that have failed, over HTTP or on the socket. */

type Values = Record<string, string | number>;

/** A failed request. `code` is one of docs/protocol.md, or `offline`. */
export class RequestError extends Error {
  constructor(
    readonly code: string,
    message = code,
    readonly reason?: string | null,
    readonly values?: Values | null,
  ) {
    super(message);
  }

  /** The error that a failure's body describes. */
  static of(body: { code: string; message: string; reason?: string | null; values?: unknown }) {
    return new RequestError(body.code, body.message, body.reason, body.values as Values);
  }
}

export function failedWith(error: unknown, ...codes: string[]): boolean {
  return error instanceof RequestError && codes.includes(error.code);
}

/** Whether the same request may succeed in a moment. */
export function isTemporary(error: unknown) {
  return failedWith(error, "offline", "unavailable");
}

/** Whether a request is worth repeating after a wait: it failed for now, or came too soon. */
export function isWorthRetrying(error: unknown) {
  return isTemporary(error) || failedWith(error, "rate_limited");
}

/** Whether work was given up only because its page was left. */
export function isAbort(error: unknown) {
  return error instanceof DOMException && error.name === "AbortError";
}
