/** Decides which live race the TV shows. No DOM, socket or clock here. */

/** @param {ListedRoom} room */
const progressOf = (room) => room.homes.join();

export class Director {
  /** Races left because nobody moved, and how they stood then. @type {Map<string, string>} */
  #stalled = new Map();
  /** Races found to show progress only. @type {Set<string>} */
  #boardless = new Set();

  /**
   * The race to show now, or null. The one on the air is kept to its end, unless it has stalled, or
   * shows no boards while another may.
   * @param {ListedRoom[]} live best first
   * @param {{room: string, stalled: boolean, boardless: boolean} | null} onAir
   * @returns {string | null}
   */
  choose(live, onAir) {
    const byId = new Map(live.map((room) => [room.room, room]));
    for (const [id, progress] of this.#stalled) {
      const room = byId.get(id);
      if (!room || progressOf(room) !== progress) this.#stalled.delete(id);
    }
    for (const id of this.#boardless) if (!byId.has(id)) this.#boardless.delete(id);

    if (onAir && !onAir.stalled && !onAir.boardless) return onAir.room;
    const listed = onAir && byId.get(onAir.room);
    if (listed && onAir.stalled) this.#stalled.set(listed.room, progressOf(listed));
    if (listed && onAir.boardless) this.#boardless.add(listed.room);

    const moving = live.filter(({ room }) => !this.#stalled.has(room));
    const untried = moving.filter(({ room }) => !this.#boardless.has(room));
    // Today's deal is hidden from most viewers.
    const best = untried.find(({ day }) => !day) ?? untried[0];
    return best?.room ?? (onAir && !onAir.stalled ? onAir.room : (moving[0]?.room ?? null));
  }
}
