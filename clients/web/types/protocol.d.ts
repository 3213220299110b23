// The shapes of docs/protocol.md, as the pages see them.

type VariantName = "freecell" | "freecell-3" | "freecell-2" | "freecell-1" | "bakers" | "seahaven";
type Verdict = "winnable" | "lost" | "unknown";
type SeatKind = "human" | "bot" | "ghost";
type Phase = "lobby" | "countdown" | "playing" | "ended";
type Difficulty = "easy" | "medium" | "hard";
type Purpose = "solo" | "practice" | "race" | "match" | "event";
/** Why the server resigned a game, or never dealt it. */
type Ending = "time" | "day_closed" | "round_ended" | "player_gone" | "daily_deal";
/** That card, with those on top of it, goes to that place. */
type Step = [card: string, place: string];

interface Player {
  id: string;
  name: string;
  /** Deleted or banned: no name of their own, and no profile. */
  deleted?: boolean;
}

interface Identity extends Player {
  token: string;
}

interface Board {
  columns: string[][];
  cells: (string | null)[];
  homes: Record<string, number>;
}

interface Tally {
  status: "playing" | "won" | "resigned";
  home: number;
  moves: number;
  undos: number;
  hints: number;
  score: number;
  /** From 0 to 100. Some older results have none. */
  progress?: number | null;
}

interface Seat {
  player: Player;
  ready: boolean;
  ranked: boolean;
  place: number | null;
  seq: number;
  tally: Tally | null;
  board: Board | null;
  kind: SeatKind;
  wins: number;
  commands?: string[];
  times?: number[];
  /** In each earlier round of the series. */
  places: (number | null)[];
  line: number | null;
  /** The seconds that an ended game took. */
  time: number | null;
  ending: Ending | null;
}

interface RoomOptions {
  seats: number;
  time_limit: number | null;
  hints: boolean;
  spectators: "boards" | "progress";
  listed: boolean;
  start: "ready" | "host";
  title: string | null;
  difficulty: Difficulty | null;
}

interface Room {
  room: string;
  v: number;
  mode: "solo" | "race";
  variant: VariantName;
  day: string | null;
  deal: number | null;
  phase: Phase;
  starts_at: number | null;
  ends_at: number | null;
  you: number | null;
  seats: Seat[];
  options: RoomOptions;
  hidden: "daily" | "race" | null;
  host: number | null;
  rated: boolean;
  rematch: string | null;
  round: number;
  purpose: Purpose;
  previous: string | null;
  awaited: Player[];
  awaited_until: number | null;
  decided: boolean;
  seat_refusal: string | null;
  revealable: boolean;
  practice_from: number | null;
  closes_at: number | null;
  event: string | null;
}

interface Progress {
  room: string;
  v: number;
  seat: number;
  tally: Tally;
}

interface Played extends Progress {
  seq: number;
  move: string;
  steps: Step[];
}

interface Hint {
  room: string;
  seq: number;
  verdict: Verdict;
  move: string | null;
  undos: number | null;
}

interface Presence {
  room: string;
  connected: string[];
  watchers: number;
}

interface Reaction {
  room: string;
  seat: number;
  reaction: string;
}

/** The body of a failure, over HTTP or on the socket. */
interface Problem {
  code: string;
  message: string;
  reason?: string;
  values?: Record<string, string | number>;
}

interface Tracked {
  path: string;
  status: number;
  body: any;
}

interface Rival {
  player: Player;
  kind: SeatKind;
  place: number | null;
}

interface GameSummary {
  room: string;
  seat: number;
  mode: "solo" | "race";
  variant: VariantName;
  day: string | null;
  ranked: boolean;
  started_at: number;
  ended_at: number | null;
  deal: number | null;
  tally: Tally | null;
  place: number | null;
  rivals: Rival[];
  time: number | null;
  practice: boolean;
  difficulty: Difficulty | null;
  event: string | null;
}

interface RatingChange {
  player: string;
  room: string;
  at: number;
  before: number;
  after: number;
}

interface Profile {
  player: Player;
  played: number;
  won: number;
  streak: number;
  best_streak: number;
  rating: number | null;
  history: RatingChange[];
}

interface Me {
  profile: Profile;
  today: { day: string; state: "unused" | "running" | "ended" | "forfeited"; room: string | null };
  running: GameSummary[];
  best: GameSummary[];
  days: Record<string, boolean>;
}

interface Daily {
  day: string;
  ends_at: number;
  players: number;
}

interface Day {
  day: string;
  closed: boolean;
  players: number;
  deal: number | null;
}

interface Entry {
  rank: number;
  player: Player;
  tally: Tally;
  room: string;
  seat: number;
  /** In seconds. Older results have none. */
  time?: number | null;
}

interface Leaderboard {
  day: string;
  total: number;
  entries: Entry[];
  you: Entry | null;
}

interface Runners {
  day: string;
  total: number;
  runners: { player: Player; tally: Tally; room: string }[];
}

interface ListedRoom {
  room: string;
  phase: Phase;
  variant: VariantName;
  day: string | null;
  rated: boolean;
  seats: number;
  players: Player[];
  kinds: SeatKind[];
  homes: number[];
  watchers: number;
  starts_at: number | null;
  progress: number[];
  places: (number | null)[];
  title: string | null;
  decided: boolean;
  active_at: number | null;
}

interface Rooms {
  rooms: ListedRoom[];
  recent: ListedRoom[];
}

interface Par {
  state: "working" | "done";
  verdict: Verdict | null;
  commands: string[] | null;
  score: number | null;
}
