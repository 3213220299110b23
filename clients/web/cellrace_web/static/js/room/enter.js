/** For an address that starts a game as it opens. */

import { renameAddress } from "../app/router.js";
import { RoomFeed } from "./feed.js";
import { roomStyles, showRoom } from "./stage.js";
import { asPlayer, createOnce } from "./start.js";

/** The page takes the room's address, so that a reload returns to the same seat. @param {PageContext} context @param {object} fields those of `create` */
export async function enterNewRoom(context, fields) {
  const request = createOnce(fields);
  const [feed] = await Promise.all([
    asPlayer(() => RoomFeed.from(request, context.signal)),
    roomStyles(),
  ]);
  context.signal.throwIfAborted();
  renameAddress(`/room/${feed.id}`);
  await showRoom(context, feed);
}
