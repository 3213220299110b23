/** Shows a room as its lobby, its countdown, the viewer's table or the stands, as it goes. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import { useFrame, useTitle } from "../app/frame.js";
import { navigate } from "../app/navigation.js";
import { duelAddress } from "../duels/words.js";
import { explain, t } from "../i18n/language.js";
import { forgetGame } from "../offline/kept-games.js";
import { Stands } from "../spectate/stands.js";
import { useLifetime } from "../state/lifetime.js";
import { useEngagement } from "../state/own-search.js";
import type { RoomFeed } from "../state/room.js";
import { tabHidden } from "../state/visibility.js";
import { useOnceStill } from "../table/table.js";
import { Notice } from "../ui/notice.js";
import { isolated } from "../ui/player.js";
import { sound } from "../ui/sound.js";
import { Lobby, Starting } from "./lobby.js";
import { isWaitedFor } from "./lobby-step.js";
import { BareTable, RaceTable, SoloTable } from "./own-table.js";
import { Readiness } from "./readiness.js";
import { isQuickMatch, roomTitle } from "./terms.js";

/** What a page that holds a room, such as an event's, puts in place of the room's own parts. */
export interface Surroundings {
  /** Of the tab. With null, the page sets it. */
  title?: string | null;
  /** Beside the table. */
  aside?: ComponentChildren;
  /** The whole page, before the cards. */
  waiting?: ComponentChildren;
  /** The whole page, once the viewer's game has ended. */
  ended?: ComponentChildren;
}

/** A tab out of sight says in its title that somebody waits. */
function tabTitle(feed: RoomFeed) {
  const { room } = feed;
  if (tabHidden.value && isWaitedFor(feed))
    return t(isQuickMatch(room) ? "match.found" : "lobby.waitedFor");
  return room.options.title ? isolated(room.options.title) : roomTitle(room);
}

function sceneOf({ room, seat }: RoomFeed, overlay: boolean, around: Surroundings) {
  if (room.phase === "lobby" || room.phase === "countdown") return room.phase;
  const isPlaying = seat?.tally?.status === "playing";
  if (seat && !isPlaying && around.ended) return "ended";
  return !overlay && seat?.board && (room.mode === "solo" || isPlaying) ? "table" : "stands";
}

function Framed(props: { overlay: boolean; class?: string; children: ComponentChildren }) {
  useFrame(props.overlay ? "none" : "page", props.overlay ? "overlay" : props.class);
  return <>{props.children}</>;
}

interface Props {
  feed: RoomFeed;
  query: URLSearchParams;
  around?: Surroundings;
}

/** Give it the feed's id as its key. */
export function RoomScenes({ feed, query, around = {} }: Props) {
  const { room, error } = feed;
  const overlay = query.has("overlay");
  useTitle(around.title === undefined ? tabTitle(feed) : around.title);
  useEngagement(feed);
  const readiness = useRef<Readiness>(null);
  useLifetime((until) => (readiness.current = new Readiness(feed, until)), [feed]);
  useLayoutEffect(() => void (error && forgetGame(feed.id)), [error]);

  const wanted = sceneOf(feed, overlay, around);
  // The last cards fly home before the podium takes the table's place.
  const scene = useOnceStill(wanted !== "table") ? wanted : "table";
  const before = useRef(scene);
  useLayoutEffect(() => {
    if (before.current === "countdown" && scene !== "lobby" && scene !== "countdown")
      sound("start");
    before.current = scene;
  }, [scene]);
  // A duel's result is about both of its games, so it has a page of its own.
  const duel = scene === "stands" && room.duel;
  useLayoutEffect(() => void (duel && navigate(duelAddress({ duel }), { replace: true })), [duel]);

  if (duel) return null;
  if (error) return <Notice title={explain(error)} />;
  if (scene === "table") {
    if (around.ended) return <BareTable feed={feed} aside={around.aside} />;
    return room.mode === "race" ? <RaceTable feed={feed} /> : <SoloTable feed={feed} />;
  }
  if (scene === "ended") return <>{around.ended}</>;
  if (scene !== "stands" && around.waiting) return <>{around.waiting}</>;
  return (
    <Framed overlay={overlay} class={scene === "countdown" ? "felt" : ""}>
      {scene === "lobby" && (
        <Lobby feed={feed} overlay={overlay} onReady={(ready) => readiness.current!.set(ready)} />
      )}
      {scene === "countdown" && <Starting room={room} />}
      {scene === "stands" && <Stands feed={feed} query={query} />}
    </Framed>
  );
}
