/** The banner of today's deal: the way in, the streak, and the time to the next. */

import { isNewcomer } from "../app/newcomer.js";
import { CardPicture } from "../board/pictures.js";
import { formatClock, formatDay, formatTime, t } from "../i18n/language.js";
import { StruckNote } from "../me/struck.js";
import { socket } from "../net/socket.js";
import type { Daily, Me } from "../protocol/index.js";
import { startGame } from "../room/start.js";
import { useNow } from "../state/lifetime.js";
import { Button, LinkButton } from "../ui/buttons.js";
import { classes } from "../ui/classes.js";
import { Figure } from "../ui/figures.js";
import { Icon } from "../ui/icon.js";
import { DAY_MILLISECONDS } from "./days.js";

// The same on every day: the banner must give away nothing of the deal.
const FAN = ["TS", "JH", "QC", "KD", "AS"];
// A moderator may come to a result some days after it was played.
const STRIKE_NEWS_MILLISECONDS = 7 * DAY_MILLISECONDS;

/** Whether the player can no longer rank today. */
export const hasSpentAttempt = (me: Me | null) =>
  me?.today.state === "ended" || me?.today.state === "forfeited";

function NextDeal({ at }: { at: number }) {
  const now = useNow(500);
  // The socket brings the server's time, and the device's may be anything.
  const isKnown = socket.status !== "idle" && socket.status !== "connecting";
  return (
    <Figure label={t("daily.next", { time: formatTime(at, { timeStyle: "short" }) })}>
      <span role="timer">{isKnown ? formatClock(at - now) : "…"}</span>
    </Figure>
  );
}

interface Props {
  me: Me | null;
  /** Whether the banner heads the day's own page, which has the leaderboard. */
  onResults?: boolean;
}

function WaysIn({ me, onResults }: Props) {
  const isSpent = hasSpentAttempt(me);
  const leaderboard = !onResults && (
    <LinkButton class={classes(isSpent && "primary", "large")} href="/daily?results" icon="trophy">
      {t("daily.leaderboard")}
    </LinkButton>
  );
  if (isSpent) {
    return (
      <div class="row">
        {leaderboard}
        <Button class="large" onClick={() => startGame({ mode: "solo", deal: "daily" })}>
          {t("daily.playUnranked")}
        </Button>
      </div>
    );
  }
  if (!onResults && isNewcomer()) {
    return (
      <div class="row">
        <LinkButton class="primary large" href="/learn">
          {t("home.learn")}
        </LinkButton>
        <LinkButton class="large" href="/daily">
          {t("home.playRanked")}
        </LinkButton>
      </div>
    );
  }
  return (
    <div class="row">
      <LinkButton class="primary large" href="/daily">
        {t(me?.today.state === "running" ? "home.resumeDaily" : "home.playDaily")}
      </LinkButton>
      {leaderboard}
    </div>
  );
}

export function TodayBanner({ daily, me, onResults }: Props & { daily: Daily }) {
  const { day, players, ends_at } = daily;
  const streak = me?.profile.streak ?? 0;
  const struck = [...(me?.struck ?? [])].sort().at(-1);
  return (
    <section class={classes("panel felt banner", onResults && "compact")}>
      <div class="banner-words">
        <p class="eyebrow">{formatDay(day, { weekday: "long", day: "numeric", month: "long" })}</p>
        <h1>{t("dailyGame")}</h1>
        <p class="muted">{t(`daily.state.${me?.today.state ?? "unused"}`)}</p>
        <WaysIn me={me} onResults={onResults} />
        {struck && Date.parse(day) - Date.parse(struck) < STRIKE_NEWS_MILLISECONDS && (
          <StruckNote day={struck} />
        )}
        <dl class="figures">
          {!me?.history_unavailable && (
            <Figure label={t("daily.streak", { count: streak })}>
              <Icon name="flame" />
              {streak}
            </Figure>
          )}
          <Figure label={t("daily.players", { count: players })}>{players}</Figure>
          <NextDeal at={ends_at} />
        </dl>
      </div>
      {!onResults && (
        <div class="fan" aria-hidden>
          {FAN.map((card) => (
            <CardPicture key={card} card={card} />
          ))}
        </div>
      )}
    </section>
  );
}
