/** What anyone may know of a player. */

import { useTitle } from "../app/frame.js";
import type { PageProps } from "../app/navigation.js";
import { Pending } from "../app/pending.js";
import { explain, formatTime, locale, t } from "../i18n/language.js";
import { ratingOf, RatingPanel } from "../me/rating.js";
import { EventsPanel, GamesPanel } from "../me/rows.js";
import { ReportButton } from "../moderation/report.js";
import { failedWith } from "../net/errors.js";
import { identity } from "../net/identity.js";
import type { HeadToHead, Profile, RatingChange } from "../protocol/index.js";
import { PlayingNow } from "../spectate/playing-now.js";
import { BlockButton, ChallengeButton } from "../race/challenge.js";
import { changeInWords } from "../race/figures.js";
import { useAnswer, useTracked } from "../state/answers.js";
import { useOnChange } from "../state/lifetime.js";
import { LinkButton } from "../ui/buttons.js";
import { classes } from "../ui/classes.js";
import { Figure } from "../ui/figures.js";
import { Notice } from "../ui/notice.js";
import { nameInText } from "../ui/player.js";

const RACES_SHOWN = 10;

function Totals({ profile }: { profile: Profile }) {
  const { played, won_outright: won, streak, best_streak } = profile;
  const rate = played ? (won / played).toLocaleString(locale(), { style: "percent" }) : "–";
  return (
    <dl class="panel figures">
      <Figure label={t("ladder.rating")}>{ratingOf(profile)}</Figure>
      <Figure label={t("player.played")}>{played}</Figure>
      <Figure label={t("player.won")}>{won}</Figure>
      <Figure label={t("player.winRate")}>{rate}</Figure>
      <Figure label={t("player.streak")}>{streak}</Figure>
      <Figure label={t("player.bestStreak")}>{best_streak}</Figure>
    </dl>
  );
}

/** How the viewer has done against this player, in each kind of game that both have played. */
function RecordAgainst({ player, record }: { player: Player; record: HeadToHead }) {
  const kinds = Object.entries({
    races: { played: record.races, ahead: record.ahead, behind: record.behind },
    dailies: record.dailies,
    rounds: record.rounds,
  }).filter(([, { played }]) => played > 0);
  if (!kinds.length) return null;
  return (
    <section class="panel stack record head-to-head">
      <h2>{t("player.against", { name: nameInText(player) })}</h2>
      <table class="table results">
        <thead>
          <tr>
            <td />
            <th scope="col">{t("player.together")}</th>
            <th scope="col">{t("player.youAhead")}</th>
            <th scope="col">{t("player.theyAhead")}</th>
          </tr>
        </thead>
        <tbody>
          {kinds.map(([kind, { played, ahead, behind }]) => (
            <tr key={kind}>
              <th scope="row">{t(`player.together.${kind}`)}</th>
              <td>{played}</td>
              <td>{ahead}</td>
              <td>{behind}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function RatedRaces({ history }: { history: RatingChange[] }) {
  if (!history.length) return <p class="panel empty">{t("player.unrated")}</p>;
  return (
    <section class="panel stack">
      <h2>{t("player.races")}</h2>
      <ol class="list rated-races">
        {history
          .slice(-RACES_SHOWN)
          .reverse()
          .map(({ room, at, before, after }) => (
            <li key={room}>
              <a class="grow" href={`/replay/${room}`}>
                {formatTime(at)}
              </a>
              <span class={classes("change", after < before && "loss")}>
                {changeInWords({ before, after })}
              </span>
              <b>{after}</b>
            </li>
          ))}
      </ol>
    </section>
  );
}

export default function PlayerPage({ params }: PageProps) {
  const tracked = useTracked("GET /players/{player}", { player: params.id });
  const recent = useAnswer("GET /players/{player}/recent", { player: params.id });
  const [profile, doings] = [tracked.value, recent.value];
  // The lists are dear to work out, so they are read again only when the player has ended a game.
  useOnChange(() => (doings || recent.error) && recent.reload(), [profile?.played]);
  const isMissing = failedWith(tracked.error, "not_found");
  useTitle(isMissing ? t("player.missing") : profile ? nameInText(profile.player) : "");
  if (isMissing) return <Notice title={t("player.missing")} />;
  if (!profile || !(doings || recent.error)) return <Pending of={[tracked]} />;
  const { player, history } = profile;
  return (
    <div class="page narrow public-profile">
      <div class="spread page-title">
        <h1>
          <bdi>{player.name}</bdi>
        </h1>
        <PlayingNow player={player.id} />
        <div class="row">
          {player.id === identity()?.id && (
            <LinkButton href="/me" icon="settings">
              {t("player.mine")}
            </LinkButton>
          )}
          <ChallengeButton class="primary" player={player} />
          <BlockButton class="quiet small" player={player} />
          <ReportButton player={player} />
        </div>
      </div>
      <Totals profile={profile} />
      {doings ? (
        <>
          {doings.against && <RecordAgainst player={player} record={doings.against} />}
          <GamesPanel title={t("player.games")} games={doings.games} />
          <EventsPanel events={doings.events} />
        </>
      ) : (
        <p class="panel empty">{explain(recent.error)}</p>
      )}
      <RatingPanel history={history} />
      <RatedRaces history={history} />
    </div>
  );
}
