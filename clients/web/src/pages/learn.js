/** A first game: each rule in turn on the real table, and then an easy deal. It needs no server. */

import { noteLearned } from "../app/newcomer.js";
import { setTitle } from "../old/router.js";
import { t } from "../i18n/language.js";
import { LESSONS, LessonSeat } from "../learn/lesson.js";
import { LocalFeed } from "../offline/local-feed.js";
import { cover, resultSheet } from "../room/result.js";
import { startGame } from "../room/start.js";
import { Table } from "../table/table.js";
import { actionButton } from "../old/buttons.js";
import { fill, h, stylesheet } from "../old/dom.js";

function ending() {
  const easy = () => startGame({ mode: "solo", difficulty: "easy" });
  return resultSheet(
    t("result.won"),
    null,
    h("p", { class: "tight" }, t("learn.done")),
    h(
      "div",
      { class: "stack" },
      actionButton({ class: "button primary large" }, easy, t("learn.easy")),
      h("a", { class: "button quiet", href: "/rules" }, t("learn.rules")),
    ),
  );
}

/** @param {PageContext} context */
export default async function learnPage({ main, signal }) {
  await stylesheet("table");
  signal.throwIfAborted();
  setTitle(t("learn.title"));
  const seat = new LessonSeat();
  const table = new Table(new LocalFeed("learn", null, seat.game), signal, undefined, seat);
  const coach = h("p", { class: "coach", role: "status" });
  const skip = h("a", { class: "button", href: "/", onclick: noteLearned }, t("learn.skip"));
  table.element.classList.add("lesson");
  table.middle.prepend(coach);
  table.controls.append(skip);

  const teach = () => {
    const { due, step, game } = seat;
    const count = h("b", null, `${due + 1}/${LESSONS.length + 1}`);
    fill(coach, count, h("span", null, t(`learn.${LESSONS[due]?.name ?? "alone"}`)));
    table.view.light(step);
    if (game.tally.status !== "won") return;
    noteLearned();
    skip.hidden = true;
    void cover(table, ending);
  };
  seat.on("change", teach);
  table.showIn(main);
  teach();
}
