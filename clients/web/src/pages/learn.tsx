/** A first game: each rule in turn on the real table, and then an easy deal. It needs no server. */

import { useLayoutEffect, useState } from "preact/hooks";

import { useTitle } from "../app/frame.js";
import { noteLearned } from "../app/newcomer.js";
import { t } from "../i18n/language.js";
import { LESSONS, LessonSeat } from "../learn/lesson.js";
import { socket } from "../net/socket.js";
import { startGame } from "../room/start.js";
import { CardTable } from "../table/card-table.js";
import { LocalFeed } from "../table/feed.js";
import { Sheet } from "../table/sheet.js";
import { useTable } from "../table/table.js";
import { Button, LinkButton } from "../ui/buttons.js";

function Ending() {
  useLayoutEffect(() => void socket.reachable(), []);
  // Only the server can draw an easy deal.
  const isOffline = socket.status === "offline" || socket.status === "unavailable";
  return (
    <Sheet heading={t("result.won")}>
      <p class="tight">{t("learn.done")}</p>
      <div class="stack">
        <Button
          class="primary large"
          onClick={() => startGame({ mode: "solo", difficulty: "easy" })}
        >
          {t(isOffline ? "offline.play" : "learn.easy")}
        </Button>
        <LinkButton class="quiet" href="/rules">
          {t("learn.rules")}
        </LinkButton>
      </div>
    </Sheet>
  );
}

export default function LearnPage() {
  useTitle(t("learn.title"));
  const [lesson] = useState(() => new LessonSeat());
  const table = useTable(new LocalFeed("learn", null, lesson.game), lesson);
  const { game } = table.seat;
  const isWon = game.tally.status === "won";
  useLayoutEffect(() => {
    table.view.light(lesson.step);
    if (isWon) noteLearned();
  }, [game]);
  const coach = (
    <p class="coach" role="status">
      <b>
        {lesson.due + 1}/{LESSONS.length + 1}
      </b>
      <span>{t(`learn.${LESSONS[lesson.due]?.name ?? "alone"}`)}</span>
    </p>
  );
  const skip = !isWon && (
    <LinkButton href="/" onClick={noteLearned}>
      {t("learn.skip")}
    </LinkButton>
  );
  return (
    <CardTable
      table={table}
      class="lesson"
      above={coach}
      controls={skip}
      cover={isWon && <Ending />}
    />
  );
}
