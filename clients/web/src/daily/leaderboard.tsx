/** A day's leaderboard and its running attempts. */

import { formatClock, t } from "../i18n/language.js";
import { canReport, ReportButton } from "../moderation/report.js";
import type { Entry, Leaderboard } from "../protocol/index.js";
import { useTracked } from "../state/answers.js";
import { classes } from "../ui/classes.js";
import { ProgressBar, progressOf } from "../ui/figures.js";
import { Icon, type IconName } from "../ui/icon.js";
import { nameOf, PlayerName } from "../ui/player.js";

function IconLink({ icon, label, href }: { icon: IconName; label: string; href: string }) {
  return (
    <a class="icon-button" href={href} title={label} aria-label={label}>
      <Icon name={icon} />
    </a>
  );
}

function Row({ entry, isOwn, isOpen }: { entry: Entry; isOwn: boolean; isOpen: boolean }) {
  const { rank, player, tally, room, seat, time } = entry;
  const name = nameOf(player);
  const clock = time === null ? null : formatClock(time * 1000);
  const hints = t("hints", { count: tally.hints });
  return (
    <tr class={classes(isOwn && "you")}>
      <td>
        <span class="rank" data-rank={rank}>
          {rank}
        </span>
      </td>
      <td class="name">
        <div class="entrant">
          <PlayerName player={player} link />
          {tally.hints > 0 && (
            <span class="muted" role="img" title={hints} aria-label={hints}>
              <Icon name="hint" />
            </span>
          )}
          {tally.status !== "won" && <span class="badge">{tally.home}/52</span>}
        </div>
        <div class="entry-brief muted">
          {clock && `${clock} · `}
          {t("moves", { count: tally.moves })}
        </div>
      </td>
      <td>{tally.moves}</td>
      <td class="muted">{clock ?? "–"}</td>
      <td>
        <b>{tally.score}</b>
      </td>
      <td class="entry-links">
        {isOpen && (
          <IconLink
            icon="play"
            label={t("daily.replayOf", { name })}
            href={`/replay/${room}?seat=${seat}`}
          />
        )}
        <IconLink
          icon="ghost"
          label={t("daily.ghostOf", { name })}
          href={`/race?ghost=${room}&seat=${seat}`}
        />
        {canReport(player) ? (
          <ReportButton player={player} room={room} />
        ) : (
          <span class="icon-button" />
        )}
      </td>
    </tr>
  );
}

/** A page of results, and the viewer's own. `isOpen` says whether they may see the day's games. */
export function Entries({ board, isOpen }: { board: Leaderboard; isOpen: boolean }) {
  const { entries, total, you } = board;
  if (!total) return <p class="empty">{t("daily.empty")}</p>;
  const isOwn = (entry: Entry) => entry.player.id === you?.player.id;
  const rows = you && !entries.some(isOwn) ? [...entries, you] : entries;
  return (
    <table class="table">
      <thead>
        <tr>
          <th>{t("daily.rank")}</th>
          <th class="name">{t("daily.player")}</th>
          <th>{t("stat.moves")}</th>
          <th>{t("daily.time")}</th>
          <th>{t("stat.score")}</th>
          <td />
        </tr>
      </thead>
      <tbody>
        {rows.map((entry) => (
          <Row key={entry.player.id} entry={entry} isOwn={isOwn(entry)} isOpen={isOpen} />
        ))}
      </tbody>
    </table>
  );
}

export function Runners({ day }: { day: string }) {
  const live = useTracked("GET /daily/{day}/live", { day }).value;
  if (!live) return null;
  return (
    <section class="panel stack runners">
      <div class="spread">
        <h2>{t("daily.playingNow")}</h2>
        {live.total > 0 && <span class="badge good">{live.total}</span>}
      </div>
      {live.total ? (
        <ul class="list">
          {live.runners.map(({ player, tally, room }) => (
            <li key={player.id}>
              <a class="runner" href={`/room/${room}?watch`}>
                <PlayerName player={player} />
                <span class="muted small">{progressOf(tally)}%</span>
                <ProgressBar tally={tally} />
              </a>
            </li>
          ))}
        </ul>
      ) : (
        <p class="muted">{t("daily.nobody")}</p>
      )}
    </section>
  );
}
