/** A club's week as a table, and the weeks before it. */

import { formatPoints } from "../events/course.js";
import { linesForChat, namesInWords, tieBreakInWords } from "../events/lines.js";
import { LinkRow } from "../events/lists.js";
import { formatDay, t } from "../i18n/language.js";
import { pathOf } from "../net/api.js";
import { identity } from "../net/identity.js";
import type { Club, ClubDay, ClubTable } from "../protocol/index.js";
import { usePages } from "../state/pages.js";
import { Awaited } from "../ui/awaited.js";
import { Button, LinkButton } from "../ui/buttons.js";
import { classes } from "../ui/classes.js";
import { FileLink } from "../ui/download.js";
import { Pager } from "../ui/pager.js";
import { isolated, PlayerName } from "../ui/player.js";
import { copyText } from "../ui/share.js";

const MEMBERS_A_PAGE = 50;
const WEEKS_A_PAGE = 5;

const spanOf = (dates: string[]) =>
  [dates[0], dates[6]].map((day) => formatDay(day, { day: "numeric", month: "short" })).join(" – ");

function DayCell({ day, isToday }: { day: ClubDay | null; isToday: boolean }) {
  const style = classes("club-day", isToday && "today", day?.place === 1 && "first");
  if (!day) return <td class={style}>·</td>;
  const { status, score, home } = day.tally;
  return (
    <td
      class={style}
      title={t(status === "won" ? "clubs.dayWon" : "clubs.dayLost", { score, home })}
    >
      {formatPoints(day.points)}
    </td>
  );
}

function Grid({ entries, you, dates, today }: ClubTable) {
  const isApart = you && !entries.some(({ player }) => player.id === you.player.id);
  const rows = isApart ? [...entries, you] : entries;
  return (
    <div class="club-scroll" tabIndex={0} role="group" aria-label={t("clubs.table")}>
      <table class="table club-table">
        <thead>
          <tr>
            <th scope="col">#</th>
            <th scope="col" class="name">
              {t("daily.player")}
            </th>
            <th scope="col">{t("clubs.points")}</th>
            {dates.map((day) => (
              <th
                scope="col"
                class={classes("club-day", day === today && "today")}
                title={formatDay(day)}
              >
                {formatDay(day, { weekday: "short" }).slice(0, 2)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((entry) => (
            <tr key={entry.player.id} class={classes(entry.player.id === identity()?.id && "you")}>
              <td>{entry.rank}</td>
              <td class="name">
                <PlayerName player={entry.player} link />
              </td>
              <td>
                <b>{formatPoints(entry.points)}</b>
                <span class="tie-break">{tieBreakInWords(entry, rows)}</span>
              </td>
              {entry.days.map((day, index) => (
                <DayCell day={day} isToday={dates[index] === today} />
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

/** How many have a result today, and the way to one's own. */
function Today({ dates, today, you, total, idle_total, played_today }: ClubTable) {
  if (!dates.includes(today)) return null;
  return (
    <div class="spread">
      <p>{t("clubs.playedToday", { played: played_today, total: total + idle_total })}</p>
      {!you?.days[dates.indexOf(today)] && (
        <LinkButton class="primary" href="/daily">
          {t("clubs.playToday")}
        </LinkButton>
      )}
    </div>
  );
}

function Idle({ idle, idle_total }: ClubTable) {
  if (!idle_total) return null;
  return (
    <details class="muted">
      <summary>{t("clubs.idle", { count: idle_total })}</summary>
      <div class="row">
        {idle.map((player) => (
          <PlayerName key={player.id} player={player} link />
        ))}
        {idle_total > idle.length && t("event.andMore", { more: idle_total - idle.length })}
      </div>
    </details>
  );
}

/** With no `week`, it is this one. */
export function ClubWeek({ club: { club, name }, week }: { club: Club; week?: string }) {
  const pages = usePages("GET /clubs/{club}/table", { club, week }, MEMBERS_A_PAGE);
  const table = pages.value;
  if (!table) {
    return (
      <section class="panel stack club-week">
        <Awaited error={pages.error} />
      </section>
    );
  }
  const { entries, dates, total } = table;
  const isPast = table.today > dates[6];
  const copy = () => {
    const lines = linesForChat(entries, total - pages.offset - entries.length);
    return copyText([`${isolated(name)} · ${spanOf(dates)}`, ...lines].join("\n"));
  };
  return (
    <section class="panel stack club-week">
      <div class="spread">
        <h2>{isPast ? spanOf(dates) : t("clubs.thisWeek")}</h2>
        {isPast ? (
          <a href={`/club/${club}`}>{t("clubs.thisWeek")}</a>
        ) : (
          <span class="muted">{spanOf(dates)}</span>
        )}
      </div>
      <Today {...table} />
      {total ? (
        <>
          <Grid {...table} />
          <Pager {...pages} />
          <Idle {...table} />
        </>
      ) : (
        <p class="empty">{t(isPast ? "clubs.nobodyPlayed" : "clubs.noResults")}</p>
      )}
      <p class="muted small">{t("clubs.how")}</p>
      {total > 0 && (
        <div class="row">
          <Button icon="copy" onClick={copy}>
            {t("clubs.copy")}
          </Button>
          <FileLink
            href={pathOf("GET /clubs/{club}/table.csv", { club, week: table.week })}
            name={`club-${table.week}.csv`}
            isPrivate
          >
            CSV
          </FileLink>
        </div>
      )}
    </section>
  );
}

export function PastWeeks({ club }: { club: string }) {
  const pages = usePages("GET /clubs/{club}/weeks", { club }, WEEKS_A_PAGE);
  if (!pages.value?.total) return null;
  return (
    <section class="panel stack club-weeks">
      <h2>{t("clubs.pastWeeks")}</h2>
      <ul class="list">
        {pages.value.weeks.map(({ week, monday, players, winners }) => (
          <LinkRow
            key={week}
            href={`/club/${club}?week=${week}`}
            title={t("clubs.weekOf", { day: formatDay(monday) })}
            details={[
              players
                ? t("clubs.wonBy", { names: namesInWords(winners) })
                : t("clubs.nobodyPlayed"),
            ]}
          />
        ))}
      </ul>
      <Pager {...pages} />
    </section>
  );
}
