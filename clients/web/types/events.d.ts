/** Events and the field, as docs/events.md and docs/organising.md describe them. */

interface EventInfo {
  event: string;
  title: string;
  pace: "live" | "open";
  phase: "waiting" | "running" | "ended";
  rounds: number;
  round: number | null;
  starts_at: number | null;
  ends_at: number | null;
  entrants: number;
  host: Player | null;
  entered: boolean;
  variant: VariantName;
  rank_by: "time" | "score";
  time_limit: number;
  pause: number;
  spectators: "boards" | "progress";
  bots: boolean;
  listed: boolean;
  club: string | null;
  chosen: boolean;
  daily: boolean;
  day: string | null;
  challenge: string | null;
  deals: (number | null)[];
  paused: boolean;
  round_starts_at: number | null;
  round_ends_at: number | null;
  cancelled: boolean;
  removed: boolean;
  first_round: number;
  played: number;
  game: string | null;
}

interface RoundGame {
  room: string;
  tally: Tally;
  time: number | null;
  points?: number;
  seat?: number;
}

interface Placing extends RoundGame {
  place: number;
  player: Player;
  kind: SeatKind;
}

interface EventStanding {
  rank: number;
  player: Player;
  points: number;
  wins: number;
  kind: SeatKind;
  games?: (RoundGame | null)[];
}

interface EventDigest {
  event: string;
  total: number;
  top: EventStanding[];
  you: EventStanding | null;
  round: number | null;
  dealt: number;
  playing: number;
  leaders: Placing[];
  finishers: Placing[];
  nearby: Placing[];
}

interface OwnEvent {
  event: string;
  title: string;
  phase: EventInfo["phase"];
  at: number;
  entrants: number;
  rank: number | null;
  points: number;
  hosted: boolean;
}

type Trace = [seconds: number, progress: number][];

interface Field {
  total: number;
  ghosts: { player: Player; kind: SeatKind; role: "club" | "leader" | "median"; trace: Trace }[];
  sample: Trace[];
}
