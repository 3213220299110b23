// Short names for the generated types that the plain JavaScript of the rules and the board uses.

type Board = import("./generated.js").Board;
/** A game that the page plays by itself has no `progress`. */
type Tally = Omit<import("./generated.js").Tally, "progress"> & { progress?: number | null };
type Seat = import("./generated.js").Seat;
type Room = import("./generated.js").Room;
type Player = import("./generated.js").Player;
type Identity = import("./generated.js").Identity;
type Played = import("./generated.js").Played;
type VariantName = Room["variant"];
type SeatKind = Seat["kind"];
/** That card, with those on top of it, goes to that place. */
type Step = Played["steps"][number];
