/** For an address that starts a game as it opens. */

import { renameAddress } from "../app/router.js";
import { RoomFeed } from "./feed.js";
import { playOffline } from "../offline/game.js";
import { roomStyles, showRoom } from "./stage.js";
import { createOnce, unlessOffline } from "./start.js";

/**
 * The page takes the room's address, so that a reload returns to the same seat. A numbered solo
 * deal is played even where the server cannot be reached.
 * @param {PageContext} context @param {Record<string, any>} fields those of `create`
 */
export async function enterNewRoom(context, fields) {
  const { signal } = context;
  const request = createOnce(fields);
  const styles = roomStyles();
  /** @param {RoomFeed} feed */
  const enter = async (feed) => {
    renameAddress(`/room/${feed.id}`);
    await showRoom(context, feed);
  };
  const feed = await unlessOffline(fields, () => RoomFeed.from(request, signal));
  await styles;
  signal.throwIfAborted();
  if (feed) await enter(feed);
  else playOffline(context, { ...request, deal: fields.deal }, enter);
}
