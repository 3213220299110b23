/** Two ended games on one deal, side by side, by the clock or by the move. */

import { useLayoutEffect, useMemo, useState } from "preact/hooks";

import { navigate, renameAddress } from "../app/navigation.js";
import { Loading } from "../app/pending.js";
import { explain, formatClock, t } from "../i18n/language.js";
import { identity } from "../net/identity.js";
import { useTracked } from "../state/answers.js";
import { useFindings } from "../state/findings.js";
import { isTimed, type OtherGame, useOtherGame } from "../state/other-game.js";
import { LinkButton } from "../ui/buttons.js";
import { Choice, Field, Form, Submit } from "../ui/fields.js";
import { Notice } from "../ui/notice.js";
import { PlayerName } from "../ui/player.js";
import { toast } from "../ui/toast.js";
import { PlaybackCurves } from "../viewer/curves.js";
import { Recording, trackOf } from "../viewer/recording.js";
import { usePlayback } from "../viewer/use-playback.js";
import { dealLine, resultLine, Study } from "./study.js";

interface Game {
  room: string;
  seat: number;
}

export const compareAddress = ({ room, seat }: Game, other: Game | "par") =>
  `/replay/${room}?seat=${seat}&vs=${other === "par" ? other : `${other.room}:${other.seat}`}`;

/** The game that a pasted link to a replay, a review or a room leads to. */
function gameIn(link: string): Game | null {
  const found = /\/(?:replay|review|room)\/([\w.~-]+)(?:\/(\d+)|.*[?&]seat=(\d+))?/.exec(link);
  return found && { room: found[1], seat: Number(found[2] ?? found[3] ?? 0) };
}

/** What one of a room's ended games can be put beside. */
export function CompareOffers({ room, seat }: { room: Room; seat: number }) {
  const { day, deal, variant } = room;
  const game = { room: room.room, seat };
  const board = useTracked("GET /daily/{day}/leaderboard", day ? { day, limit: 1 } : null).value;
  const records = useTracked("GET /deals/{deal}/records", deal && !day ? { deal, variant } : null);
  const isOwn = room.seats[seat].player.id === identity()?.id;
  const others = {
    [day ? "daysBest" : "best"]: board?.entries[0] ?? records.value?.score,
    mine: isOwn ? null : (board?.you ?? records.value?.own_score),
  };
  const open = ({ link }: Record<string, string>) => {
    const other = gameIn(link);
    return other ? navigate(compareAddress(game, other)) : toast(t("compare.badLink"));
  };
  return (
    <div class="stack tight compare-offers">
      <div class="row">
        <LinkButton class="small" href={compareAddress(game, "par")}>
          {t("replay.par")}
        </LinkButton>
        {Object.entries(others).map(
          ([name, other]) =>
            other &&
            (other.room !== game.room || other.seat !== seat) && (
              <LinkButton key={name} class="small" href={compareAddress(game, other)}>
                {t(`compare.${name}`)}
              </LinkButton>
            ),
        )}
      </div>
      <Form class="joined" onSubmit={open}>
        <Field label={t("compare.link")}>
          <input name="link" required autocomplete="off" inputMode="url" />
        </Field>
        <Submit>{t("compare.title")}</Submit>
      </Form>
    </div>
  );
}

interface Props {
  room: Room;
  seat: number;
  query: URLSearchParams;
}

function SideBySide({ room, seat, query, other }: Props & { other: OtherGame }) {
  const hasClocks = other.isTimed && isTimed(room);
  const [by, setBy] = useState(hasClocks && query.get("by") !== "move" ? "clock" : "move");
  const own = useMemo(() => trackOf(room, room.seats[seat])!, [room]);
  const findings = useFindings(room.room)[seat];
  const recording = useMemo(() => {
    // The games may be of different races, so their places say nothing here.
    const tracks = [{ ...own, findings: findings ?? [] }, other.track];
    const timed = new Recording(tracks.map((track) => ({ ...track, place: null })));
    return by === "move" ? timed.byMove() : timed;
  }, [findings, other, by]);
  const playback = usePlayback(by, () => recording);
  useLayoutEffect(() => playback.extend(recording, false), [playback, recording]);
  const choose = (next: string) => {
    const address = location.pathname + location.search.replace(/&by=\w*/, "");
    renameAddress(next === "move" ? `${address}&by=move` : address);
    setBy(next);
  };
  return (
    <Study
      title={t("compare.title")}
      subtitle={dealLine(room)}
      playback={playback}
      controls={by === "clock" ? "timed" : "untimed"}
    >
      <section class="panel stack">
        {hasClocks && (
          <Choice
            legend={t("compare.by")}
            name="by"
            options={["clock", "move"].map((name) => [name, t(`compare.by.${name}`)] as const)}
            value={by}
            onChange={choose}
          />
        )}
        <ul class="ended-games">
          {[own, other.track].map(({ player, kind, frames }, index) => (
            <li key={index} class={`series-${index}`}>
              <div class="row">
                <span class="swatch" />
                <PlayerName player={player} kind={kind} link={Boolean(player.id)} />
              </div>
              <p class="tally-line small">
                {hasClocks && `${formatClock(frames.at(-1)!.at)} · `}
                {resultLine(frames.at(-1)!.tally)}
              </p>
            </li>
          ))}
        </ul>
        <div class="row">
          <WayBack room={room} />
        </div>
      </section>
      <PlaybackCurves playback={playback} isSteered />
    </Study>
  );
}

function WayBack({ room }: { room: Room }) {
  return (
    <LinkButton class="small" icon="previous" href={`/replay/${room.room}`}>
      {t("review.back")}
    </LinkButton>
  );
}

/** `seat` must have an ended game whose moves the viewer was given. */
export function Comparison(props: Props) {
  const { value: other, error } = useOtherGame(props.room, props.query.get("vs"));
  if (other) return <SideBySide {...props} other={other} />;
  if (!error) return <Loading />;
  return (
    <Notice title={explain(error)}>
      <WayBack room={props.room} />
    </Notice>
  );
}
