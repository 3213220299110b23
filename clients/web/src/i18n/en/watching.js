/** @type {Words} */
export default {
  // The solver's view
  "analysis.toGo": { one: "about {count} move to go", other: "about {count} moves to go" },
  "analysis.lostUndos": { one: "lost: {count} undo back", other: "lost: {count} undos back" },
  "analysis.lost": "cannot be won",
  "analysis.unknown": "no win found",
  "analysis.leads": "Leads",
  "analysis.chart": "Moves to go",
  "analysis.losing": "{name} plays {move}, and now cannot win without undoing it.",
  "analysis.costly": {
    one: "{name} plays {move}, which costs about {count} move.",
    other: "{name} plays {move}, which costs about {count} moves.",
  },
  "analysis.saving": "{name} has undone the losing move, and can win again.",

  // Following a player
  "tv.record": "All their races: {one} {ahead}–{behind} {other}",
  "tv.playingNow": "Playing now",
  "tv.notPlaying": "{name} has no game that can be watched now. The next one will show here.",
  "tv.inRound": "{name} is playing a round of an event, with the same cards for all.",
  "pins.show": "Show the pinned boards",
  "pins.noGame": "This pinned player has no game in this round.",
  "pins.project": "Show them on the projector",

  // Two games side by side
  "compare.title": "Compare",
  "compare.with": "Compare with…",
  "compare.best": "The best on this deal",
  "compare.daysBest": "The day’s best",
  "compare.mine": "My game",
  "compare.topTwo": "Compare the first and second",
  "compare.link": "Or a link to another game",
  "compare.badLink": "This is not a link to a game. Copy one from its replay.",
  "compare.by": "Keep them in step",
  "compare.by.clock": "By the clock",
  "compare.by.move": "By the move",
  "error.compare.other_deal": "These two games are not on the same deal",
  "error.compare.lost": "This deal cannot be won, so the solver has no line",
  "error.compare.unknown": "The solver found no win for this deal in its time",

  // A race's review
  "decisive.title": "Where it was decided",
  "decisive.at": "At {time}",
  "decisive.leadTaken": "{name} took the lead, and kept it",
  "decisive.leadHeld": "{name} went ahead, and was never passed",
  "decisive.undone": "lost to undone moves ({name}: {time})",
  "decisive.think": "of thinking before move {seq}",
};
