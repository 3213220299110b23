/** A player that this browser has been. One who `lapsed` was left because the server refused them. */
interface EarlierIdentity extends Identity {
  lapsed: boolean;
}

interface Me {
  has_recovery_code: boolean;
  name_locked: boolean;
  moderator: boolean;
  history_unavailable: boolean;
}

interface Profile {
  provisional: boolean;
}

interface PlayersEvent {
  event: string;
  title: string;
  phase: "waiting" | "running" | "ended";
  at: number;
  entrants: number;
  rank: number | null;
  hosted: boolean;
}

interface Doings {
  events: PlayersEvent[];
  games: GameSummary[];
  against: { races: number; ahead: number; behind: number } | null;
}

interface Device {
  id: string;
  label: string | null;
  created_at: number;
  used_at: number;
  current: boolean;
}

interface SiteInfo {
  name: string;
  contact: string | null;
  about: string | null;
  privacy: string | null;
}
