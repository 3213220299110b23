/** @type {Words} */
export default {
  // The home page
  "home.playDaily": "Play today’s deal",
  "home.learn": "Learn in two minutes",
  "home.playRanked": "I know the rules: play today’s deal",
  "home.resumeDaily": "Resume today’s deal",
  "home.resume": "Resume",
  "home.practice": "Practice",
  "home.practiceText": "A winnable deal at random, or any of a million by its number.",
  "home.deal": "Deal the cards",
  "home.rules": "How to play",
  "home.watch": "Watch a race",
  "home.import": "Import a solution",
  "home.heat": "Next heat: {time}",
  "home.heatNow": "A heat is under way",
  "home.heatText": "Everyone plays the daily deal at once. It is your ranked attempt.",
  "home.heatEntrants": {
    one: "{count} player has entered.",
    other: "{count} players have entered.",
  },
  "home.heatEnter": "Enter the heat",
  "home.heatOpen": "You are in: open the heat",
  "home.now": "Now and next",
  "home.attempts": {
    one: "{count} attempt at today’s deal is under way",
    other: "{count} attempts at today’s deal are under way",
  },
  "home.races": { one: "{count} race is live", other: "{count} races are live" },
  "home.lobbies": { one: "{count} race has a free seat", other: "{count} races have free seats" },
  "home.event": "An event for a group",
};
