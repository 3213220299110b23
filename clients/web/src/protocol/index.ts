/** The protocol's types. `npm run types` generates them from docs/schema. */

import type { Message, MessageRequest, paths } from "./generated.js";

export type * from "./generated.js";

/** What the page sends on the socket. */
export type SocketRequest = MessageRequest;
export type RequestOf<Type> = Extract<SocketRequest, { t: Type }>;
export type MessageOf<Type> = Extract<Message, { t: Type }>;

type Method = "get" | "post" | "put" | "patch" | "delete";
type Operations = {
  [Path in keyof paths]: {
    [Verb in Method]: Path extends `/api${infer Rest}`
      ? paths[Path][Verb] extends { responses: unknown }
        ? { route: `${Uppercase<Verb>} ${Rest}`; operation: paths[Path][Verb] }
        : never
      : never;
  }[Method];
}[keyof paths];
type OperationByRoute = { [Each in Operations as Each["route"]]: Each["operation"] };

/** An HTTP route without its `/api`, such as `GET /clubs/{club}`. */
export type Route = keyof OperationByRoute;
export type GetRoute = Extract<Route, `GET ${string}`>;

type Present<Part> = [NonNullable<Part>] extends [never] ? unknown : NonNullable<Part>;
type Success<Responses> = Responses[keyof Responses & (200 | 201 | 202 | 204)];
type Json<Part> = Part extends { content: { "application/json": infer Value } } ? Value : null;

/** The parameters of a route's path and of its query, in one object. */
export type Params<R extends Route> = Present<OperationByRoute[R]["parameters"]["path"]> &
  Present<OperationByRoute[R]["parameters"]["query"]>;
export type Answer<R extends Route> = Json<Success<OperationByRoute[R]["responses"]>>;
export type Body<R extends Route> = OperationByRoute[R] extends {
  requestBody?: { content: infer Content };
}
  ? Content extends { "application/json": infer Value }
    ? Value
    : string | Blob
  : never;
