/** The card that sums up an ended game: the parts of its score, its par, and what to do next. */

import type { ComponentChildren } from "preact";

import { ClubsOfDay } from "../clubs/of-day.js";
import { formatClock, formatDay, t } from "../i18n/language.js";
import { linkTo } from "../net/site.js";
import { StruckNote } from "../me/struck.js";
import { api } from "../net/api.js";
import { outbox } from "../net/outbox.js";
import { isRival } from "../race/challenge.js";
import { RaceFigures } from "../race/figures.js";
import { gameText, scoreParts } from "../rules/game.js";
import { useTracked } from "../state/answers.js";
import { pairingOf } from "../state/own-search.js";
import { ParLine } from "../study/par-line.js";
import { Sheet } from "../table/sheet.js";
import { Button, LinkButton } from "../ui/buttons.js";
import { Icon } from "../ui/icon.js";
import { More } from "../ui/more.js";
import { copyText, shareText } from "../ui/share.js";
import { DealRecords } from "./deal-records.js";
import { newDeal, sameDeal, startGame } from "./start.js";
import { dealAddress, isDecided, isRace } from "./terms.js";

/** Why a result is not what it may seem: practice, or a daily that does not rank. */
function caveat({ purpose, day }: Room, { ranked }: Seat) {
  if (purpose === "practice") return t("table.practice");
  return day && !ranked ? t("game.unranked") : null;
}

const timeOf = ({ time }: Seat) => (typeof time === "number" ? formatClock(time * 1000) : null);

const dotted = (parts: (string | null | false)[]) => parts.filter(Boolean).join(" · ");

/** It shows no card and no move, and a daily's link opens a page that spends no attempt. */
function textToShare(room: Room, seat: Seat) {
  const { day, variant } = room;
  const { home, moves, undos, hints } = seat.tally!;
  const deal = Number(room.deal);
  const filled = Math.floor(home / 4);
  const game = day
    ? [t("dailyGame"), formatDay(day, { dateStyle: "long" })]
    : [t(`variant.${variant}`), t("dealNumber", { deal })];
  return [
    dotted(["cellrace", ...game, caveat(room, seat)]),
    `${"🟩".repeat(filled)}${"⬜".repeat(13 - filled)} ${home}/52`,
    dotted([
      t("moves", { count: moves }),
      t("undos", { count: undos }),
      hints > 0 && t("hints", { count: hints }),
      timeOf(seat),
    ]),
    linkTo(day ? `/daily?day=${day}` : dealAddress(deal, variant)),
  ].join("\n");
}

/** `marked` makes the total the page's `data-stat`, where no table shows it. */
function ScoreParts({ tally, marked }: { tally: Tally; marked?: boolean }) {
  const { cards, bonus, undos, waived } = scoreParts(tally);
  const part = (label: string, value: ComponentChildren) => (
    <div>
      <dt>{label}</dt>
      <dd>{value}</dd>
    </div>
  );
  return (
    <dl class="score-parts">
      {part(t("cardsHome", { count: tally.home }), `+${cards}`)}
      {tally.status === "won" && part(t("result.bonus", { count: tally.moves }), `+${bonus}`)}
      {undos > 0 && part(t("undos", { count: tally.undos }), `−${undos}`)}
      {waived > 0 && part(t("result.waived"), `+${waived}`)}
      {part(t("stat.score"), <span data-stat={marked ? "score" : undefined}>{tally.score}</span>)}
    </dl>
  );
}

async function copyGame({ room, deal, variant }: Room, seat: number) {
  const { seats } = await api("GET /rooms/{room}", { params: { room } });
  await copyText(gameText(Number(deal), variant, seats[seat].commands ?? []));
}

export function SoloActions({ room }: { room: Room }) {
  const { day } = room;
  return (
    <>
      {day && (
        <LinkButton class="primary" icon="trophy" href={`/daily?day=${day}`}>
          {t("daily.leaderboard")}
        </LinkButton>
      )}
      <Button class={day ? "" : "primary"} onClick={() => startGame(newDeal(room))}>
        {t("result.newDeal")}
      </Button>
      {!day && <Button onClick={() => startGame(sameDeal(room))}>{t("result.again")}</Button>}
    </>
  );
}

/** The racer's time, the change of their rating, and their record against a sole rival. */
function OwnRaceFigures({ room, seat }: { room: Room; seat: Seat }) {
  const others = room.seats.filter((other) => other !== seat);
  const rival = others.length === 1 && isRival(others[0].player, others[0].kind) && others[0];
  const ratings = useTracked("GET /rooms/{room}/ratings", room.rated ? { room: room.room } : null);
  const record = useTracked(
    "GET /players/{player}/against",
    rival && isDecided(room) ? { player: rival.player.id } : null,
  );
  const rating = ratings.value?.changes.find(({ player }) => player === seat.player.id);
  return <RaceFigures tally={seat.tally!} time={seat.time} rating={rating} record={record.value} />;
}

interface Props {
  room: Room;
  /** The viewer's own. */
  seat: number;
  /** At most two buttons, or three in a race on today's deal or one that interrupted a game. */
  actions?: ComponentChildren;
  /** Buttons that stand behind More. */
  more?: ComponentChildren;
}

export function ResultCard({ room, seat: index, actions, more }: Props) {
  const { day, room: id } = room;
  const seat = room.seats[index];
  const tally = seat.tally!;
  const place = room.mode === "race" ? seat.place : null;
  const isPlaced = place && !(place === 1 && tally.status === "won");
  // A seat that was resigned for an attempt begun elsewhere has seen nothing of the deal.
  const isSeen = room.deal !== null && !room.hints_off;
  const label = caveat(room, seat);
  const board = useTracked(
    "GET /daily/{day}/leaderboard",
    day && !label ? { day, limit: 1 } : null,
  ).value;
  const time = !isRace(room) && timeOf(seat);
  const notes = dotted([
    time && t("result.time", { time }),
    tally.hints > 0 && t("hints", { count: tally.hints }),
    room.purpose === "practice" && t("result.practice"),
  ]);
  const badge = label ? (
    <span class="badge">{label}</span>
  ) : (
    board?.you && (
      <span class="badge gold">
        <Icon name="trophy" />
        {t("result.rank", { rank: board.you.rank, total: board.total })}
      </span>
    )
  );
  const share = (
    <Button icon="share" onClick={() => shareText(textToShare(room, seat))}>
      {t("result.share")}
    </Button>
  );
  const review = (
    <LinkButton icon="chart" href={`/review/${id}/${index}`}>
      {t("result.review")}
    </LinkButton>
  );
  const isCrowded = isRace(room) && (day || pairingOf(id)?.wasPlaying);
  const featured = isCrowded ? null : day ? share : review;
  return (
    <Sheet
      heading={isPlaced ? t("seat.place", { place }) : t(`result.${tally.status}`)}
      badge={badge}
    >
      <div class="stack tight">
        {seat.ending && <p class="result-ending">{t(`result.ending.${seat.ending}`)}</p>}
        {seat.counted && tally.status === "won" && (
          <p class="result-ending">
            {t(room.event ? "result.lateForRound" : "result.lateForRace")}
          </p>
        )}
        {actions && day && board?.struck && <StruckNote day={day} />}
        {isRace(room) && <OwnRaceFigures room={room} seat={seat} />}
        <ScoreParts tally={tally} marked={room.mode === "race"} />
        {notes && <p class="result-notes small muted">{notes}</p>}
        {room.hints_off && <p class="small muted">{t("error.hints_off.deal_in_play")}</p>}
        {isSeen && <ParLine room={id} />}
        {isSeen && !day && room.purpose === "solo" && (
          <DealRecords deal={room.deal!} variant={room.variant} />
        )}
        {actions && seat.ranked && day && <ClubsOfDay day={day} />}
      </div>
      <div class="result-actions">
        {actions}
        {isSeen && featured}
        {isSeen && (
          <More>
            {featured !== share && share}
            {featured !== review && review}
            <LinkButton icon="play" href={`/replay/${id}`}>
              {t("result.replay")}
            </LinkButton>
            <Button icon="copy" onClick={() => copyGame(room, index)}>
              {t("result.copy")}
            </Button>
            {more}
          </More>
        )}
      </div>
    </Sheet>
  );
}

/** The result of a game whose last moves wait for a connection. */
export function UnsentResult({ room, tally }: { room: Room; tally: Tally }) {
  return (
    <Sheet heading={t(`result.${tally.status}`)}>
      <div class="stack tight">
        <ScoreParts tally={tally} />
        <p class="small muted">
          {t(outbox.isSaved(room.room) ? "offline.kept" : "offline.keptInTab")}
        </p>
      </div>
      <div class="result-actions">
        <SoloActions room={room} />
      </div>
    </Sheet>
  );
}
