/** The clock of a viewer who is shown a room some seconds late. */

/** The moment that the viewer's boards show. A room stored by an older version has no `behind`. */
export const shownAt = (room: Room, now: number) =>
  room.behind ? Math.max(room.starts_at ?? 0, now - 1000 * room.behind) : now;
