/** @type {Words} */
export default {
  // Lists of games
  "games.past": "Past games",
  "games.none": "You have not ended a game yet.",
  "games.running": "Games in progress",
  "games.resume": "Resume",
  "games.race": "Race",
  "games.event": "Event",
  "games.practice": "Practice",
  "games.struck": "Struck by a moderator",
  "games.against": "against",
  "games.more": "and {more} more",
  "games.place": "Place {place} of {of}",
  "games.tied": "Shared place {place} of {of}",
  "games.unplaced": "No place yet",
  "games.score": "Score",
  "games.dismiss": "Give up this game",
  "games.dismissAsk": "Give up this game?",
  "games.dismissText": "It ends where it stands, and counts as a game that you did not win.",
  "games.dismissFree": "It ends where it stands, and does not count in your record.",
  "games.dismissRanked":
    "This is your ranked attempt for the day. It is ranked as it stands, and there is no second one.",
  "games.resign": "Give up",
  "error.unavailable.history":
    "Past games cannot be shown just now. Nothing is lost, and you can play on.",

  // The record
  "record.title": "My results",
  "record.streak": { one: "win in a row", other: "wins in a row" },
  "record.bestStreak": "most wins in a row",
  "record.fastest": "fastest win",
  "record.kind": "Game",
  "record.won": "Won",
  "record.bestTime": "Best time",
  "record.share": "{won} of {played}",
  "record.chart": {
    one: "Moves in your last {count} win",
    other: "Moves in your last {count} wins",
  },
  "record.yours": "Your moves",
  "record.par": "Par",
  "record.note":
    "A game is won here when all its cards are home. Practice is left out, and so are deals that you left before the first move.",
};
