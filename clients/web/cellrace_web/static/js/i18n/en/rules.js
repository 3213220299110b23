/** @type {Words} */
export default {
  // The rules
  "rules.title": "How to play",
  "rules.goal": "Bring every card home",
  "rules.goalText":
    "Each suit has a home, built from ace to king. A card that is no longer needed goes there by itself.",
  "rules.columns": "Build down the columns",
  "rules.columnsText":
    "A card goes on one that is a rank higher and of the other colour. Any card may fill an empty column.",
  "rules.cells": "Park cards in the cells",
  "rules.cellsText": "Each of the four cells holds any one card, until it has somewhere to go.",
  "rules.runs": "Move a run at once",
  "rules.runsText":
    "A run may have one card more than there are empty cells. Each empty column doubles that, unless it is the target.",
  "rules.score": "The score",
  "rules.scoreCard": "Each card home",
  "rules.scoreUndo": "Each undo",
  "rules.scoreWin": "A win",
  "rules.scoreBonus": "+700 − 2 × moves",
  "rules.scoreText":
    "The clock plays no part. An undo counts as a move, and cards that it brings back give back their points. Neither the score nor the bonus drops below 0.",
  "rules.buttons": "At the table",
  "rules.buttonsText":
    "Finish appears when moves home alone win. Each card that it places is a move, so it shows its price. A hint costs no points, but is counted.",
  "rules.inputText": "Drag cards, tap them, or type moves. At the table, ? lists the keys.",
  "rules.daily": "The daily game",
  "rules.dailyText":
    "Everyone gets the same deal on one UTC day. Your first attempt ranks, alone or in a race, and starts when you see the cards. Days won in a row make a streak.",
  "rules.races": "Races",
  "rules.racesText":
    "Two to eight players get the same deal and see each other’s progress. Winners are placed in the order of finishing, and the rest by cards home, then score. If your connection drops, your seat waits. Quick matches are rated.",
  "rules.variants": "Variants",
  "rules.fewerCells": "Fewer cells",
  "rules.fewerCellsText": "The same game with three cells, two or one.",
  "rules.bakers": "Columns are built in one suit.",
  "rules.seahaven":
    "Ten columns, built in one suit. Only a king fills an empty column, which does not lengthen runs.",
};
