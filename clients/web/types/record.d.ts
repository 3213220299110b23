interface RunningGame {
  game: GameSummary;
  deal: number | null;
  tally: Tally | null;
}

interface Results {
  variant: VariantName;
  difficulty: Difficulty | null;
  played: number;
  won: number;
  best_time: number | null;
}

interface Win {
  room: string;
  ended_at: number;
  moves: number;
  par: number | null;
}

interface PlayerRecord {
  streak: number;
  best_streak: number;
  results: Results[];
  wins: Win[];
}
