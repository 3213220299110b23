/** A player's past games, and what they add up to: streaks, results, best times, moves against par. */

import { explain, formatClock, t } from "../i18n/language.js";
import type { Results, Win } from "../protocol/index.js";
import { useAnswer } from "../state/answers.js";
import { useOnChange } from "../state/lifetime.js";
import { usePages } from "../state/pages.js";
import { LineChart, type Series } from "../ui/chart.js";
import { Figure } from "../ui/figures.js";
import { Pager } from "../ui/pager.js";
import { GameList } from "./rows.js";

const PAGE_SIZE = 10;

const clock = (seconds: number | null) => (seconds === null ? "–" : formatClock(1000 * seconds));

function ResultsTable({ results }: { results: Results[] }) {
  return (
    <table class="table results">
      <thead>
        <tr>
          <th scope="col">{t("record.kind")}</th>
          <th scope="col">{t("record.won")}</th>
          <th scope="col">{t("record.bestTime")}</th>
        </tr>
      </thead>
      <tbody>
        {results.map(({ variant, difficulty, played, won, best_time }) => (
          <tr key={`${variant} ${difficulty}`}>
            <th scope="row">
              {t(`variant.${variant}`)}
              {difficulty && ` · ${t(`difficulty.${difficulty}`)}`}
            </th>
            <td>{t("record.share", { won, played })}</td>
            <td>{clock(best_time)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** The wins come oldest first. */
function MovesChart({ wins }: { wins: Win[] }) {
  const title = t("record.chart", { count: wins.length });
  const line = (label: string, field: "moves" | "par"): Series => ({
    label,
    points: wins.map((win, index) => [index + 1, win[field]]),
  });
  const pars = wins.some(({ par }) => par !== null) ? [line(t("record.par"), "par")] : [];
  return (
    <>
      <h3>{title}</h3>
      <LineChart
        label={`${title}: ${wins.map(({ moves }) => moves).join(", ")}`}
        series={[line(t("record.yours"), "moves"), ...pars]}
        yRange={[0, Math.max(...wins.flatMap(({ moves, par }) => [moves, par ?? 0])) + 5]}
      />
    </>
  );
}

/** Reading the record can start the solver, so it is read again only when `played` has changed. */
export function RecordPanel({ played }: { played: number }) {
  const record = useAnswer("GET /me/record");
  useOnChange(record.reload, [played]);
  if (!record.value?.results.length) return null;
  const { streak, best_streak, results, wins } = record.value;
  const times = results.flatMap(({ best_time }) => best_time ?? []);
  return (
    <section class="panel stack record">
      <h2>{t("record.title")}</h2>
      <dl class="figures">
        <Figure label={t("record.streak", { count: streak })}>{streak}</Figure>
        <Figure label={t("record.bestStreak")}>{best_streak}</Figure>
        <Figure label={t("record.fastest")}>
          {clock(times.length ? Math.min(...times) : null)}
        </Figure>
      </dl>
      <ResultsTable results={results} />
      {wins.length > 1 && <MovesChart wins={wins} />}
      <p class="muted small">{t("record.note")}</p>
    </section>
  );
}

export function PastGames() {
  const pages = usePages("GET /me/games", {}, PAGE_SIZE);
  const games = pages.value?.games;
  return (
    <section class="panel stack past-games" aria-busy={!games && !pages.error}>
      <h2>{t("games.past")}</h2>
      {games &&
        (games.length ? <GameList games={games} /> : <p class="empty">{t("games.none")}</p>)}
      {Boolean(pages.error) && (
        <p class="muted" role="status">
          {explain(pages.error)}
        </p>
      )}
      <Pager {...pages} />
    </section>
  );
}
