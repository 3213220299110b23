/** Decides which live race the TV shows. No DOM, socket or clock here. */

/** @typedef {import("../protocol/index.js").ListedRoom} ListedRoom */

/** After this long without a move, a race gives way to one in which people are moving. */
export const IDLE_MILLISECONDS = 20_000;
/** After this long, it is not shown even if it is the only one. */
export const ASLEEP_MILLISECONDS = 300_000;

/**
 * @typedef {object} OnAir
 * @property {string} room
 * @property {number} activeAt when a person was last seen to move in it
 * @property {boolean} decided
 * @property {boolean} deserted no person who is still playing is connected
 * @property {boolean} boardless it shows progress only
 */

/** @param {ListedRoom} room */
const activeAt = (room) => Math.max(room.active_at ?? 0, room.starts_at ?? 0);

/** Whether one list of marks is better than another, by the first in which they differ. @param {boolean[]} one @param {boolean[]} other */
function isBetter(one, other) {
  return one.find((mark, index) => mark !== other[index]) ?? false;
}

export class Director {
  /** Races whose players had all gone, and when. A later move brings one back. @type {Map<string, number>} */
  #deserted = new Map();
  /** Races found to show progress only. @type {Set<string>} */
  #boardless = new Set();

  /**
   * The race to show now, or null. The one on the air stays until another is better: it is moving,
   * or else undecided, or else has boards to show.
   * @param {ListedRoom[]} live best first @param {OnAir | null} onAir @param {number} now
   * @returns {string | null}
   */
  choose(live, onAir, now) {
    const listed = new Map(live.map((room) => [room.room, room]));
    for (const known of [this.#deserted, this.#boardless]) {
      for (const id of known.keys()) if (!listed.has(id)) known.delete(id);
    }
    if (onAir?.boardless) this.#boardless.add(onAir.room);

    const others = live
      .filter(({ room }) => room !== onAir?.room)
      .map((room) => ({ ...room, activeAt: activeAt(room) }))
      .filter(({ room, activeAt }) => activeAt > (this.#deserted.get(room) ?? 0))
      // Today's deal is hidden from most viewers.
      .sort((one, other) => Number(Boolean(one.day)) - Number(Boolean(other.day)));
    /** @type {{room: string, activeAt: number, decided: boolean}[]} */
    const candidates = others;
    if (onAir) {
      const own = listed.get(onAir.room);
      const at = Math.max(onAir.activeAt, own ? activeAt(own) : 0);
      // A dropped connection gets as long to return as a player gets to think.
      if (onAir.deserted && now - at > IDLE_MILLISECONDS) this.#deserted.set(onAir.room, at);
      else candidates.unshift({ ...onAir, activeAt: at });
    }

    /** @param {(typeof candidates)[number]} race */
    const marks = ({ room, activeAt, decided }) => [
      now - activeAt <= IDLE_MILLISECONDS,
      !decided,
      !this.#boardless.has(room),
    ];
    const awake = candidates.filter(({ activeAt }) => now - activeAt <= ASLEEP_MILLISECONDS);
    if (!awake.length) return null;
    return awake.reduce((best, race) => (isBetter(marks(race), marks(best)) ? race : best)).room;
  }
}
