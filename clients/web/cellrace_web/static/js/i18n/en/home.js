/** @type {Words} */
export default {
  // The home page
  "home.playDaily": "Play today’s deal",
  "home.learn": "Learn in two minutes",
  "home.playRanked": "I know the rules: play today’s deal",
  "home.resumeDaily": "Resume today’s deal",
  "home.resume": "Resume",
  "home.running": "Games to resume",
  "home.raceText": "The same deal for everyone, live. The first to bring all 52 cards home wins.",
  "home.raceFriend": "Race a friend",
  "home.raceOptions": "More players, bots and options",
  "home.practice": "Practice",
  "home.practiceText": "A winnable deal at random, or any of a million by its number.",
  "home.anyNumber": "Random",
  "home.deal": "Deal the cards",
  "home.rules": "How to play",
  "home.watch": "Watch a race",
  "home.import": "Import a solution",
};
