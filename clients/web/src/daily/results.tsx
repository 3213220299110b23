/** A day's page: one's own result, the leaderboard, who is playing, and the calendar. */

import { useTitle } from "../app/frame.js";
import { Pending } from "../app/pending.js";
import { ClubsOfDay } from "../clubs/of-day.js";
import { formatDay, formatTime, t } from "../i18n/language.js";
import { RecoveryOffer } from "../me/recovery.js";
import { StruckNote } from "../me/struck.js";
import type { Day, Me } from "../protocol/index.js";
import { ResultCard } from "../room/result-card.js";
import { useAnswer, useTracked } from "../state/answers.js";
import { usePages } from "../state/pages.js";
import { useMe } from "../state/player.js";
import { Awaited } from "../ui/awaited.js";
import { LinkButton } from "../ui/buttons.js";
import { classes } from "../ui/classes.js";
import { Notice } from "../ui/notice.js";
import { Pager } from "../ui/pager.js";
import { Calendar } from "./calendar.js";
import { closeOf } from "./days.js";
import { Entries, Runners } from "./leaderboard.js";
import { hasSpentAttempt, TodayBanner } from "./today.js";

const PAGE_SIZE = 25;
const DAY = /^\d{4}-(0[1-9]|1[0-2])-\d\d$/;

function PastBanner({ past, me }: { past: Day; me: Me | null }) {
  const { day, deal, players, closed } = past;
  const attempt = me?.running.find((game) => game.ranked && game.day === day);
  const time = formatTime(closeOf(day), { timeStyle: "short" });
  const why = attempt ? "daily.finishBy" : deal ? "daily.stillOpen" : "daily.stillSecret";
  return (
    <section class="panel felt banner compact">
      <div class="banner-words">
        <p class="eyebrow">{t("dailyGame")}</p>
        <h1>{formatDay(day, { dateStyle: "long" })}</h1>
        <p class="muted">
          {deal && `${t("dealNumber", { deal })} · `}
          {players} {t("daily.players", { count: players })}
        </p>
        {!closed && <p class="closing">{t(why, { time })}</p>}
        {me?.struck.includes(day) && <StruckNote day={day} />}
        <div class="row">
          {attempt && (
            <LinkButton class="primary large" href={`/room/${attempt.room}`}>
              {t("home.resume")}
            </LinkButton>
          )}
          {deal && (
            <LinkButton class="primary large" href={`/deal/${deal}`}>
              {t("daily.playUnranked")}
            </LinkButton>
          )}
          <LinkButton
            class={classes(!attempt && !deal && "primary", "large")}
            href="/daily?results"
          >
            {t("daily.today")}
          </LinkButton>
        </div>
      </div>
    </section>
  );
}

function OwnResult({ id }: { id: string }) {
  const room = useAnswer("GET /rooms/{room}", { room: id }).value;
  return room && room.you !== null ? <ResultCard room={room} seat={room.you} /> : null;
}

/** `past` is missing when the day is today. */
function Columns(props: { day: string; today: string; past?: Day; me: Me | null }) {
  const { day, today, past, me } = props;
  const pages = usePages("GET /daily/{day}/leaderboard", { day }, PAGE_SIZE);
  const board = pages.value;
  const hasJustPlayed = me?.today.day === day && me.today.state === "ended";
  const ownRoom = hasJustPlayed ? me.today.room : board?.you?.room;
  const isOpen = past ? past.deal !== null : hasSpentAttempt(me);
  return (
    <div class="two-columns">
      <div class="stack">
        <section class="panel stack">
          <h2>{t("daily.leaderboard")}</h2>
          <div class="stack leaderboard">
            {board ? <Entries board={board} isOpen={isOpen} /> : <Awaited error={pages.error} />}
            <Pager {...pages} />
          </div>
          <p class="muted small">{t("daily.order")}</p>
        </section>
        {!past?.closed && <Runners day={day} />}
      </div>
      <div class="stack">
        {ownRoom && <OwnResult id={ownRoom} />}
        <ClubsOfDay day={day} panel />
        <RecoveryOffer />
        <Calendar chosen={day} today={today} won={me?.days ?? {}} />
      </div>
    </div>
  );
}

/** With no `chosen` day, the page shows today, and moves on at midnight. It spends no attempt. */
export function DayResults({ chosen }: { chosen: string | null }) {
  useTitle(t("dailyGame"));
  const own = useMe();
  const today = useTracked("GET /daily");
  const [me, daily] = [own.value, today.value];
  const isPast = Boolean(daily && chosen && DAY.test(chosen) && chosen < daily.day);
  const month = useTracked("GET /days", isPast ? { month: chosen!.slice(0, 7) } : null);
  if (!daily || me === undefined || (isPast && !month.value)) {
    return <Pending of={[today, own, month]} />;
  }
  const day = chosen ?? daily.day;
  const past = month.value?.days.find((one) => one.day === day);
  if (!past && day !== daily.day) return <Notice title={t("error.not_found")} />;
  return (
    <div class="page">
      {past ? <PastBanner past={past} me={me} /> : <TodayBanner daily={daily} me={me} onResults />}
      <Columns day={day} today={daily.day} past={past} me={me} />
    </div>
  );
}
