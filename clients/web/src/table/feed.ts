/** What a table needs of its room. */

import { Emitter } from "../app/emitter.js";
import { identity } from "../net/identity.js";
import type { Game } from "../rules/game.js";
import type { RoomFeed } from "../state/room.js";

export type TableFeed = Pick<RoomFeed, "id" | "room" | "seat" | "on" | "refresh"> & {
  local?: boolean;
};

/** A solo room that the server knows nothing of: a game begun offline, or the guided one. */
export class LocalFeed extends Emitter {
  readonly local = true;
  readonly seat: Seat;
  readonly room: Room;

  constructor(
    readonly id: string,
    deal: number | null,
    { variantName, board, tally }: Game,
  ) {
    super();
    const player = { id: identity()?.id ?? "", name: "" };
    this.seat = { player, ranked: false, seq: 0, line: 0, board, tally } as Seat;
    this.room = {
      room: id,
      mode: "solo",
      purpose: "solo",
      variant: variantName,
      deal,
      you: 0,
      seats: [this.seat],
      options: { hints: false },
    } as Room;
  }

  async refresh() {}
}
