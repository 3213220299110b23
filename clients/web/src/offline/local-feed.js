/** A solo room that the server knows nothing of: a game played offline, or the guided one. */

import { Emitter } from "../app/emitter.js";
import { identity } from "../net/identity.js";

export class LocalFeed extends Emitter {
  local = true;

  /** @param {string} id @param {number | null} deal @param {import("../rules/game.js").Game} game as it starts */
  constructor(id, deal, { variantName, board, tally }) {
    super();
    this.id = id;
    const player = { id: identity()?.id ?? "", name: "" };
    this.seat = /** @type {Seat} */ ({ player, ranked: false, seq: 0, line: 0, board, tally });
    this.room = /** @type {Room} */ ({
      room: id,
      mode: "solo",
      purpose: "solo",
      variant: variantName,
      deal,
      you: 0,
      seats: [this.seat],
      options: { hints: false },
    });
  }

  async refresh() {}
}
