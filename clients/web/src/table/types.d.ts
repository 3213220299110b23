/** Commands that follow a seat's first `seq`, whose checksum is `line`. `at` is when they were kept. */
interface Unsent {
  room: string;
  player: string | null;
  seq: number;
  line: number;
  moves: string[];
  at: number;
  /** The game has no room yet, and `room` is the `key` that will make one. */
  offline?: { deal: number; variant: VariantName; ended: boolean };
}

/** What a table needs of a room: a RoomFeed, or a LocalFeed where the server has none. */
type TableFeed = Pick<
  import("../room/feed.js").RoomFeed,
  "id" | "room" | "seat" | "on" | "refresh"
> & { local?: boolean };
