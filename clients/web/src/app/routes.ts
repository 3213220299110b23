/** Which page each address shows. The gateway's `api/pages.py` lists the same addresses. */

import type { ComponentType } from "preact";

import Daily from "../pages/daily.js";
import Deal from "../pages/deal.js";
import Home from "../pages/home.js";
import Missing from "../pages/missing.js";
import Room from "../pages/room.js";
import type { PageProps } from "./navigation.js";

export type LaterPages = typeof import("./later-pages.js");

/** The pages that lead to a table come with the first script. A name is one of `later-pages.ts`. */
const ROUTES: [RegExp, ComponentType<PageProps> | keyof LaterPages][] = [
  [/^\/$/, Home],
  [/^\/daily$/, Daily],
  [/^\/deal\/(?<number>[^/]+)$/, Deal],
  [/^\/room\/(?<room>[\w.~-]+)$/, Room],
  [/^\/race$/, "Race"],
  [/^\/duel\/(?<duel>[\w.~-]+)$/, "Duel"],
  [/^\/me$/, "Me"],
  [/^\/rules$/, "Rules"],
  [/^\/replay\/(?<room>[\w.~-]+)$/, "Replay"],
  [/^\/review\/(?<room>[\w.~-]+)\/(?<seat>\d+)$/, "Review"],
  [/^\/import$/, "Import"],
  [/^\/watch$/, "Watch"],
  [/^\/tv$/, "Tv"],
  [/^\/ladder$/, "Ladder"],
  [/^\/player\/(?<id>[\w.~-]+)$/, "Player"],
  [/^\/learn$/, "Learn"],
  [/^\/about$/, "About"],
  [/^\/moderation$/, "Moderation"],
  [/^\/events$/, "Events"],
  [/^\/event\/(?<event>[\w.~-]+)$/, "Event"],
  [/^\/clubs$/, "Clubs"],
  [/^\/club\/(?<club>[\w.~-]+)$/, "Club"],
  [/^\/invite\/(?<invite>[\w.~-]+)$/, "Invite"],
];

export function routeOf(path: string) {
  const [pattern, page] = ROUTES.find(([pattern]) => pattern.test(path)) ?? [/^/, Missing];
  return { page, params: { ...pattern.exec(path)?.groups } };
}
