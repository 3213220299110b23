/** The pages that are fetched, all in one script, when a visitor first opens one of them. */

export { default as About } from "../pages/about.js";
export { default as Club } from "../pages/club.js";
export { default as Clubs } from "../pages/clubs.js";
export { default as Duel } from "../pages/duel.js";
export { default as Event } from "../pages/event.js";
export { default as Events } from "../pages/events.js";
export { default as Import } from "../pages/import.js";
export { default as Invite } from "../pages/invite.js";
export { default as Ladder } from "../pages/ladder.js";
export { default as Learn } from "../pages/learn.js";
export { default as Me } from "../pages/me.js";
export { default as Moderation } from "../pages/moderation.js";
export { default as Player } from "../pages/player.js";
export { default as Race } from "../pages/race.js";
export { default as Replay } from "../pages/replay.js";
export { default as Review } from "../pages/review.js";
export { default as Rules } from "../pages/rules.js";
export { default as Tv } from "../pages/tv.js";
export { default as Watch } from "../pages/watch.js";
