/**
 * An ended game or race, in its real timing. `?seat=N` enlarges a board, `?par` shows our line, and
 * `?seat=N&vs=ROOM:SEAT` or `&vs=par` puts one game beside another.
 */

import { useLayoutEffect } from "preact/hooks";

import { useTitle } from "../app/frame.js";
import type { PageProps } from "../app/navigation.js";
import { Pending } from "../app/pending.js";
import { formatTime, t } from "../i18n/language.js";
import { linkTo } from "../net/site.js";
import { useAnswer } from "../state/answers.js";
import { useFindings } from "../state/findings.js";
import { useLifetime } from "../state/lifetime.js";
import { useSearch } from "../state/search.js";
import { bookmark } from "../study/bookmark.js";
import { Comparison } from "../study/compare.js";
import { EndedGames, mayStudy } from "../study/ended-games.js";
import { Line } from "../study/line.js";
import { MoveList } from "../study/moves.js";
import { ParLine } from "../study/par-line.js";
import { dealLine, PlayDealButton, PracticeNote, Study } from "../study/study.js";
import { Button, LinkButton } from "../ui/buttons.js";
import { Notice } from "../ui/notice.js";
import { shareText } from "../ui/share.js";
import { PlaybackCurves } from "../viewer/curves.js";
import { hasEnded, Recording } from "../viewer/recording.js";
import { usePlayback } from "../viewer/use-playback.js";

const SHORT_WAIT_MILLISECONDS = 1500;

type Dealt = Room & { deal: number };

/** Nothing may be shown yet; today's games can still be raced as ghosts. */
function Withheld({ room }: { room: Room }) {
  if (room.hidden === "daily" && room.seats.some(hasEnded)) {
    return (
      <Notice title={t("replay.hidden")}>
        <p class="muted">{t("replay.hiddenWhy")}</p>
        <section class="panel">
          <EndedGames room={room} />
        </section>
        <LinkButton class="primary" href="/daily">
          {t("replay.playDaily")}
        </LinkButton>
      </Notice>
    );
  }
  if (room.phase === "ended") return <Notice title={t("replay.nothing")} />;
  return (
    <Notice title={t("error.not_ended")}>
      <LinkButton class="primary" href={`/room/${room.room}?watch`}>
        {t("replay.live")}
      </LinkButton>
    </Notice>
  );
}

function Par({ room }: { room: Dealt }) {
  const { value: par, error } = useSearch("GET /rooms/{room}/par", { room: room.room });
  if (par?.state !== "done") return <Pending of={[{ error }]} />;
  const back = (
    <LinkButton class="small" icon="previous" href={`/replay/${room.room}`}>
      {t("review.back")}
    </LinkButton>
  );
  if (!par.commands) return <Notice title={t(`replay.par.${par.verdict}`)}>{back}</Notice>;
  return (
    <Line title={t("replay.par")} line={{ ...room, commands: par.commands }}>
      {back}
    </Line>
  );
}

function Replay({ room, enlarged }: { room: Dealt; enlarged: number | null }) {
  const playback = usePlayback(room, () => Recording.ofRoom(room));
  // One game alone has its review for the solver's view.
  const findings = useFindings(playback.recording.size > 1 ? room.room : null);
  useLayoutEffect(() => playback.extend(playback.recording.analysed(findings), false), [findings]);
  useLifetime(
    (signal) => {
      const left = bookmark("replay", `${room.room}/${room.v}`, signal, () => playback.index);
      playback.seek(left || (room.practice_from ?? 0));
    },
    [playback],
  );
  const skipWaits = (box: HTMLInputElement) =>
    (playback.longestWait = box.checked ? SHORT_WAIT_MILLISECONDS : Infinity);
  const share = () => shareText(linkTo(`/replay/${room.room}`));
  const date = formatTime(room.starts_at ?? 0, { dateStyle: "short" });
  return (
    <Study
      title={t("replay.title")}
      subtitle={room.day ? dealLine(room) : `${dealLine(room)} · ${date}`}
      playback={playback}
      controls="timed"
      enlarged={enlarged}
    >
      <section class="panel stack">
        <PracticeNote room={room} />
        <EndedGames room={room} />
        {mayStudy(room) && <ParLine room={room.room} />}
        <div class="row">
          {room.phase !== "ended" && (
            <LinkButton class="small" icon="eye" href={`/room/${room.room}?watch`}>
              {t("replay.stillLive")}
            </LinkButton>
          )}
          <PlayDealButton {...room} />
          <Button class="small" icon="share" onClick={share}>
            {t("replay.share")}
          </Button>
        </div>
        <label class="check small">
          <input type="checkbox" onChange={(event) => skipWaits(event.currentTarget)} />
          {t("playback.skipWaits")}
        </label>
      </section>
      {playback.recording.size > 1 ? (
        <PlaybackCurves playback={playback} isSteered />
      ) : (
        <MoveList playback={playback} />
      )}
    </Study>
  );
}

const isShown = (room: Room): room is Dealt =>
  room.deal !== null && room.seats.some((seat) => hasEnded(seat) && seat.commands);

export default function ReplayPage({ params, query }: PageProps) {
  useTitle(t(query.has("par") ? "replay.par" : query.has("vs") ? "compare.title" : "replay.title"));
  const answer = useAnswer("GET /rooms/{room}", { room: params.room });
  const room = answer.value;
  if (!room) return <Pending of={[answer]} />;
  if (!isShown(room)) return <Withheld room={room} />;
  if (query.has("par")) return <Par room={room} />;
  const seat = Number(query.get("seat"));
  if (query.has("vs") && hasEnded(room.seats[seat]) && room.seats[seat].commands) {
    return <Comparison room={room} seat={seat} query={query} />;
  }
  return <Replay room={room} enlarged={query.has("seat") ? seat : null} />;
}
