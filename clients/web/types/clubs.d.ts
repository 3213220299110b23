interface Weekly {
  title: string;
  weekday: number;
  time: string;
  zone: string;
  pace: "live" | "open";
  deals: number;
}

interface Member extends Player {
  admin: boolean;
  joined_at: number;
}

interface ClubSummary {
  club: string;
  name: string;
  size: number;
  admin: boolean;
}

interface Club extends ClubSummary {
  invite: string;
  members: Member[];
  events: EventInfo[];
  weekly: Weekly | null;
}

interface ClubEntry {
  rank: number;
  player: Player;
  points: number;
  days: ({ place: number; points: number; tally: Tally } | null)[];
}

interface ClubTable {
  week: string;
  entries: ClubEntry[];
  idle: Player[];
  dates: string[];
  today: string;
  frozen: boolean;
}

interface PastWeeks {
  total: number;
  weeks: { week: string; monday: string; players: number; winners: Player[] }[];
}

interface ClubOfDay {
  club: string;
  name: string;
  played: number;
  place: number | null;
  mates: Entry[];
}
