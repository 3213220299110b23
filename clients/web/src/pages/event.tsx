/** An event, for its host, its players and its spectators. `?screen` is for a projector. */

import { useLayoutEffect } from "preact/hooks";

import { useFrame, useTitle } from "../app/frame.js";
import type { PageProps } from "../app/navigation.js";
import { Pending } from "../app/pending.js";
import { BesideTable } from "../events/beside.js";
import { eventTitle, isInRound } from "../events/course.js";
import { Overview } from "../events/overview.js";
import { useOwnGame } from "../events/own-game.js";
import { Projector } from "../events/projector.js";
import { useAnsweredCalls, useHiddenCall } from "../events/summons.js";
import { t } from "../i18n/language.js";
import { failedWith } from "../net/errors.js";
import { RoomScenes } from "../room/scenes.js";
import { type EventView, useEvent } from "../state/event.js";
import { Notice } from "../ui/notice.js";
import { isolated } from "../ui/player.js";

function Screen({ view }: { view: EventView }) {
  useTitle(isolated(eventTitle(view.event)));
  useFrame("none");
  return <Projector view={view} />;
}

function Attending({ view, query }: { view: EventView; query: URLSearchParams }) {
  const { event } = view;
  const game = useOwnGame(view);
  const { room } = game;
  useAnsweredCalls(event);
  useLayoutEffect(() => void (room && scrollTo(0, 0)), [room]);

  useTitle(isolated(eventTitle(event)));
  useHiddenCall(event, isInRound(event));

  const overview = <Overview view={view} game={game} />;
  if (!room) return overview;
  const aside = <BesideTable view={view} room={room} />;
  const around = { title: null, aside, waiting: overview, ended: overview };
  return <RoomScenes key={room.id} feed={room} query={query} around={around} />;
}

export default function EventPage({ params, query }: PageProps) {
  const followed = useEvent(params.event);
  const view = followed.value;
  if (failedWith(followed.error, "not_found")) return <Notice title={t("event.missing")} />;
  if (!view) return <Pending of={[followed]} />;
  return query.has("screen") ? <Screen view={view} /> : <Attending view={view} query={query} />;
}
