import { useTitle } from "../app/frame.js";
import { Pending } from "../app/pending.js";
import { useNewRoom } from "../state/new-room.js";
import { LocalFeed } from "../table/feed.js";
import type { GameFields } from "./deal-fields.js";
import { SoloTable } from "./own-table.js";
import { RoomScenes } from "./scenes.js";
import { roomTitle } from "./terms.js";

/** The page of an address that starts a game as it opens. */
export function NewRoom({
  fields,
  query = new URLSearchParams(),
}: {
  fields: GameFields;
  query?: URLSearchParams;
}) {
  const opening = useNewRoom(fields);
  const feed = opening.value;
  useTitle(feed instanceof LocalFeed ? roomTitle(feed.room) : null);
  if (!feed) return <Pending of={[opening]} />;
  return feed instanceof LocalFeed ? (
    <SoloTable feed={feed} />
  ) : (
    <RoomScenes feed={feed} query={query} />
  );
}
