/**
 * One ended game beside the solver's view of each of its positions. A race's begins with where it was
 * decided, and `?vs=ROOM:SEAT` names a rival who played in another room.
 */

import { useRef, useState } from "preact/hooks";

import { useTitle } from "../app/frame.js";
import type { PageProps } from "../app/navigation.js";
import { Failure, Pending } from "../app/pending.js";
import { t } from "../i18n/language.js";
import { RequestError } from "../net/errors.js";
import type { Review } from "../protocol/index.js";
import { useAnswer } from "../state/answers.js";
import { useLifetime } from "../state/lifetime.js";
import { useSearch } from "../state/search.js";
import { bookmark } from "../study/bookmark.js";
import { WhereDecided } from "../study/decided.js";
import { Assessment, Findings, markAhead } from "../study/findings.js";
import { Reviewer } from "../study/reviewer.js";
import { dealLine, PracticeNote, resultLine, Study } from "../study/study.js";
import { LinkButton } from "../ui/buttons.js";
import { hasEnded, trackOf } from "../viewer/recording.js";

/** On a phone the notes lie below the board that they change. */
function showBoard({ target }: MouseEvent) {
  if (!(target as Element).closest("[data-mark], .assessment button")) return;
  for (const part of [".transport", ".gallery"]) {
    document.querySelector(part)?.scrollIntoView({ block: "nearest" });
  }
}

function GameReview({ room, seat, versus }: { room: Room; seat: number; versus: string | null }) {
  const game = { room: room.room, seat };
  const [reviewer] = useState(() => new Reviewer(room.variant, trackOf(room, room.seats[seat])!));
  const { playback, branch } = reviewer;
  useLifetime((signal) => {
    playback.seek(bookmark("review", `${room.room}/${seat}`, signal, () => reviewer.seq));
    signal.addEventListener("abort", () => playback.pause());
    document.addEventListener("click", showBoard, { signal });
  }, []);

  const { value: latest, error } = useSearch("GET /rooms/{room}/seats/{seat}/review", game);
  // The rough result is drawn once, so that nothing moves under the reader's hand until the end.
  const drawn = useRef<Review>(undefined);
  if (latest?.positions.length && (!drawn.current || latest.state === "done")) {
    drawn.current = latest;
  }
  const review = drawn.current;
  const isLit = branch !== null || markAhead(reviewer, review);
  return (
    <Study
      title={t("review.title")}
      subtitle={dealLine(room)}
      playback={playback}
      class={branch === null ? undefined : "on-line"}
      lit={isLit ? playback.recording.moveAt(playback.index + 1)?.steps[0] : null}
    >
      <WhereDecided room={room} seat={seat} versus={versus} reviewer={reviewer} />
      <Assessment reviewer={reviewer} review={review} game={game} />
      <section class="panel">
        <h2>{t("review.chart")}</h2>
        <div class="findings">
          <Findings reviewer={reviewer} review={review} latest={latest} error={error} />
        </div>
      </section>
      <PracticeNote room={room} />
      <div class="spread">
        <p class="tally-line small">{resultLine(room.seats[seat].tally!)}</p>
        <LinkButton class="small" icon="play" href={`/replay/${room.room}`}>
          {t("replay.title")}
        </LinkButton>
      </div>
    </Study>
  );
}

export default function ReviewPage({ params, query }: PageProps) {
  useTitle(t("review.title"));
  const answer = useAnswer("GET /rooms/{room}", { room: params.room });
  const room = answer.value;
  if (!room) return <Pending of={[answer]} />;
  const index = Number(params.seat);
  const seat = room.seats[index];
  if (hasEnded(seat) && room.deal && seat.commands)
    return <GameReview room={room} seat={index} versus={query.get("vs")} />;
  const code = !seat ? "not_found" : room.hidden === "daily" ? "daily_deal" : "not_ended";
  return <Failure error={new RequestError(code)} />;
}
