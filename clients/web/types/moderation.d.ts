/** A player as moderators see them. */
interface Subject {
  id: string;
  name: string;
  bot: boolean;
  banned: boolean;
  locked: boolean;
  moderator: boolean;
  played: number;
  seen_at: number;
}

interface QuestionedGame {
  room: string;
  seat: number;
  day: string | null;
  commands: number;
  seconds: number;
}

interface Case {
  case: string;
  at: number;
  player: Subject;
  name: string;
  game: QuestionedGame | null;
  reports: number;
  reasons: string[];
}

interface LoggedAction {
  at: number;
  by: Player | null;
  action: string;
  player: Subject | null;
  day: string | null;
  name: string | null;
  was: string | null;
  undoable: boolean;
}

interface DayActivity {
  day: string;
  active: number;
  new: number;
  returning: number;
  games: number;
}
