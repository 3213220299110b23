/** The guided game: a laid-out board, and the moves that show each rule on it. No DOM here. */

import { Emitter } from "../app/emitter.js";
import { isCell } from "../rules/board.js";
import { Refusal, stepFor } from "../rules/moves.js";
import { Prediction } from "../table/prediction.js";

const COLUMNS = [
  "KC JD TD 3H AH 9C",
  "KH QC TS 8S 5C 2H 6D",
  "7S",
  "KS QD JC TC 9S 8H",
  "9H 7D 6C 5H 4S 3D 2D AS KD",
  "TH 8C 7H 6S 4H 3S 2S AC QS",
  "QH 9D 7C 5D 4C 3C 2C AD JH",
  "JS 8D 6H 5S 4D",
];

/** Each has the words `learn.NAME`, and one tap on its card makes its move. */
export const LESSONS = [
  { name: "cell", move: "1a" },
  { name: "build", move: "23" },
  { name: "run", move: "34" },
  { name: "column", move: "53" },
  { name: "home", move: "1h" },
  { name: "back", move: "a1" },
];

/** Stands in for the player's seat: it takes only the lesson's move, until the lessons are over. */
export class LessonSeat extends Emitter {
  unsent = 0;

  constructor() {
    super();
    const columns = COLUMNS.map((column) => column.split(" "));
    const board = { columns, cells: [null, null, null, null], homes: { C: 0, D: 0, H: 0, S: 0 } };
    /** @type {Tally} */
    const tally = { status: "playing", home: 0, moves: 0, undos: 0, hints: 0, score: 0 };
    this.prediction = new Prediction(0, "freecell", { seq: 0, line: 0, board, tally });
  }

  get game() {
    return this.prediction.game;
  }

  /** The index of the lesson that is due, which after the last is their number. */
  get due() {
    return Math.min(this.game.history.length, LESSONS.length);
  }

  /** The step that the lesson asks for, if one is due. */
  get step() {
    const lesson = LESSONS[this.due];
    return lesson ? stepFor(this.game.variant, this.game.board, lesson.move) : null;
  }

  /** @param {string} command */
  play(command) {
    const { step } = this;
    let move = command;
    if (step && command !== "undo") {
      const { variant, board } = this.game;
      if (command === "finish") throw new Refusal("lesson");
      const [card, target] = stepFor(variant, board, command);
      const anyCell = isCell(target) && isCell(step[1]);
      if (card !== step[0] || (target !== step[1] && !anyCell)) throw new Refusal("lesson");
      move = LESSONS[this.due].move;
    }
    this.emit("change", this.prediction.play(move), move);
  }

  async learnPast() {}
}
