/** A player's own page: their record on one side, and their account on the other. */

import { useTitle } from "../app/frame.js";
import { Pending } from "../app/pending.js";
import { t } from "../i18n/language.js";
import { DataPanel } from "../me/data.js";
import { DevicesPanel } from "../me/devices.js";
import { PastGames, RecordPanel } from "../me/history.js";
import { RenameButton } from "../me/name.js";
import { ratingOf, RatingPanel } from "../me/rating.js";
import { RecoveryPanel } from "../me/recovery.js";
import { EventsPanel, GamesPanel } from "../me/rows.js";
import { RunningGames } from "../me/running.js";
import { StruckNote } from "../me/struck.js";
import { SwitchingPanel } from "../me/switching.js";
import { identity, refusedIdentity } from "../net/identity.js";
import { isPrivateSite } from "../net/site.js";
import type { Me, Profile } from "../protocol/index.js";
import { useTracked } from "../state/answers.js";
import { useMe } from "../state/player.js";
import { LinkButton } from "../ui/buttons.js";
import { Figure } from "../ui/figures.js";
import { isolated } from "../ui/player.js";

const EVENTS_SHOWN = 10;
const STRIKES_SHOWN = 3;

/** For a visitor who has not played, or whose token the server refuses. */
function GuestBanner() {
  const refused = refusedIdentity();
  const name = isolated(refused?.player.name ?? "");
  if (refused?.reason === "banned") {
    return (
      <section class="panel felt stack profile">
        <h1>{t("me.banned", { name })}</h1>
        <p class="muted">
          {t("me.bannedText")} <a href="/about">{t("nav.about")}</a>
        </p>
      </section>
    );
  }
  return (
    <section class="panel felt stack profile">
      <div class="entrant">
        <h1>{t("me.guest")}</h1>
        <RenameButton />
      </div>
      {refused && (
        <p>
          <b>{t("me.signedOut", { name })}</b>
        </p>
      )}
      <p class="muted">{t(refused ? "me.signedOutText" : "me.guestText")}</p>
    </section>
  );
}

function Totals({ profile }: { profile: Profile }) {
  const { played, won_outright: won, streak, best_streak } = profile;
  return (
    <dl class="figures">
      <Figure label={t("me.played", { count: played })}>{played}</Figure>
      <Figure label={t("me.winRate")}>
        {played ? `${Math.round((100 * won) / played)}%` : "–"}
      </Figure>
      <Figure label={t("daily.streak", { count: streak })}>{streak}</Figure>
      <Figure label={t("me.bestStreak")}>{best_streak}</Figure>
      <Figure label={t("me.rating")}>{ratingOf(profile)}</Figure>
    </dl>
  );
}

function PlayerBanner({ me }: { me: Me }) {
  const { profile, name_locked } = me;
  return (
    <section class="panel felt stack profile">
      <div class="entrant">
        <h1>
          {/* A rename reaches the stored identity before the tracked record. */}
          <bdi>{identity()?.name}</bdi>
        </h1>
        {!name_locked && <RenameButton />}
      </div>
      {name_locked && <p class="muted small">{t("me.locked")}</p>}
      {me.history_unavailable ? (
        <p class="muted">{t("me.noHistory")}</p>
      ) : (
        <Totals profile={profile} />
      )}
      {[...me.struck]
        .sort()
        .slice(-STRIKES_SHOWN)
        .map((day) => (
          <StruckNote key={day} day={day} />
        ))}
      <div class="row">
        <LinkButton class="small" href={`/player/${profile.player.id}`}>
          {t("me.public")}
        </LinkButton>
        {me.moderator && (
          <LinkButton class="small" href="/moderation">
            {t("mod.title")}
          </LinkButton>
        )}
      </div>
    </section>
  );
}

function OwnEvents() {
  const { value } = useTracked("GET /me/events", { limit: EVENTS_SHOWN });
  return <EventsPanel events={value?.events ?? []} />;
}

export default function MePage() {
  useTitle(t("nav.me"));
  const own = useMe();
  const devices = useTracked("GET /me/devices", identity() ? {} : null);
  const me = own.value;
  if (me === null) {
    return (
      <div class="page">
        <GuestBanner />
        <div class="columns">
          {!isPrivateSite && <SwitchingPanel />}
          <DataPanel />
        </div>
      </div>
    );
  }
  if (!me || !devices.value) return <Pending of={[own, devices]} />;
  return (
    <div class="page">
      <PlayerBanner me={me} />
      <div class="two-columns">
        <div class="stack">
          <RunningGames running={me.running} />
          <RecordPanel played={me.profile.played} />
          <RatingPanel history={me.profile.history} />
          <GamesPanel title={t("me.best")} games={me.best} />
          <OwnEvents />
          <PastGames />
        </div>
        <div class="stack">
          {!isPrivateSite && (
            <>
              <RecoveryPanel me={me} />
              <DevicesPanel me={me} devices={devices.value.devices} />
              <SwitchingPanel />
            </>
          )}
          <DataPanel />
        </div>
      </div>
    </div>
  );
}
