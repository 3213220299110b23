/** @type {Words} */
export default {
  "rules.title": "How to play",
  "rules.lead":
    "All 52 cards lie face up in eight columns, so nothing is left to luck. Almost every deal can be won, and we pick only deals that can.",
  "rules.goal": "Bring every card home",
  "rules.goalText":
    "Each suit has a home. Put its ace there first, then the 2, the 3, and so on up to the king. A card goes home by itself when you can no longer need it.",
  "rules.columns": "Red on black, black on red",
  "rules.columnsText":
    "You can move the uncovered card of a column. It goes on a card that is one higher and of the other colour: a red 8 on a black 9. Any card can go in an empty column.",
  "rules.cells": "Park cards in the cells",
  "rules.cellsText":
    "Is a card in your way? Put it in one of the four cells. A cell holds one card, and the card stays there until you move it to a column or home.",
  "rules.runs": "Move several cards at once",
  "rules.runsText":
    "Cards that already lie in order are a run, and move together. You can move one card, plus one for each empty cell. Each empty column doubles that, unless you are moving into it.",
  "rules.strategy": "Five ways to win more often",
  "rules.strategy.look": "Look before you move",
  "rules.strategy.lookText":
    "Find the aces and the twos. Plan how to reach those that have the fewest cards on top of them.",
  "rules.strategy.cells": "Keep the cells empty",
  "rules.strategy.cellsText":
    "Before you park a card, know how it will come out again. Every full cell shortens the runs that you can move.",
  "rules.strategy.column": "Empty a column early",
  "rules.strategy.columnText":
    "An empty column is worth more than a cell: it holds a whole run, and lets you move twice as many cards. Start with a short column.",
  "rules.strategy.low": "Do not bury low cards",
  "rules.strategy.lowText":
    "A long run on top of a 2 or a 3 is hard to move later. Build where there are only high cards underneath, best of all on a king that starts its column.",
  "rules.strategy.homes": "Keep the homes level",
  "rules.strategy.homesText":
    "If you send both red sixes home early, a black 5 has nothing to go on. Leave a card on the table while a lower one may still need it.",
  "rules.score": "The score",
  "rules.scoreCard": "Each card home",
  "rules.scoreUndo": "Each undo",
  "rules.scoreWin": "A win",
  "rules.scoreBonus": "+700, less 2 a move",
  "rules.scoreText":
    "Fewer moves score more, and time does not count. An undo is a move too, and if it takes a card out of its home, you lose that card’s 10 points. Neither the score nor the bonus for a win goes below 0.",
  "rules.buttons": "At the table",
  "rules.inputText":
    "Drag a card, or tap it. You can also play with the keyboard: press ? at the table to see the keys.",
  "rules.hintText":
    "Stuck? Undo takes back a move, and Hint shows a good one. Hints cost no points, but your result shows how many you took.",
  "rules.finishText":
    "When all the cards that are left can go straight home, a Finish button appears and does it for you. Those moves still count, so the button shows what they cost.",
  "rules.daily": "The daily game",
  "rules.dailyText":
    "Each day everyone gets the same deal, and a new one comes at midnight UTC. Only your first try goes on the leaderboard, whether you play alone or in a race. It starts as soon as you see the cards. Win on several days in a row to build a streak.",
  "rules.races": "Races",
  "rules.racesText":
    "Two to eight players get the same deal and see how far the others have come. The first to bring every card home wins. Those who do not finish are placed by their cards home, and then by score. If you lose your connection, your seat waits for you. Quick matches change your rating.",
  "rules.variants": "Easier, harder and different",
  "rules.difficulty": "Easy, medium or hard",
  "rules.difficultyText":
    "Our solver wins an easy deal with one cell and a medium one with two. For a hard one it needs more. You always get all four.",
  "rules.fewerCells": "Fewer cells",
  "rules.fewerCellsText": "The same game with three cells, two or one.",
  "rules.bakers": "A card goes on the next higher card of its own suit, not of the other colour.",
  "rules.seahaven":
    "Ten columns, built by suit. Only a king can go in an empty column, and empty columns do not let you move more cards.",
  "rules.learn": "Try a guided game",
  "rules.learnText": "It takes about two minutes, and nothing is scored.",
};
