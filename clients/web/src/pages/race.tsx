/** The one place to choose a rival: anyone, an earlier rival, friends by a link, a bot or a ghost. */

import { useTitle } from "../app/frame.js";
import type { PageProps } from "../app/navigation.js";
import { Pending } from "../app/pending.js";
import { OwnDuels } from "../duels/lists.js";
import { t } from "../i18n/language.js";
import { RecoveryOffer } from "../me/recovery.js";
import type { Me } from "../protocol/index.js";
import { HostForm } from "../race/host.js";
import { NotifyChoice } from "../race/notify.js";
import { Search } from "../race/search.js";
import { StandIns } from "../race/stand-ins.js";
import { NewRoom } from "../room/new-room.js";
import { useMe } from "../state/player.js";
import { LinkButton } from "../ui/buttons.js";
import { Icon } from "../ui/icon.js";
import { Notice } from "../ui/notice.js";

function MatchPanel({ me }: { me: Me | null }) {
  return (
    <section class="panel felt stack">
      <div class="spread">
        <h2>
          <Icon name="bolt" />
          {t("match.anyone")}
        </h2>
        {me?.profile.rating ? (
          <a class="badge" href="/ladder">
            {t("me.rating")} {me.profile.rating}
            {me.profile.provisional && "?"}
          </a>
        ) : null}
      </div>
      <p class="muted">{t("match.text")}</p>
      <LinkButton class="primary large" href="/race?quick">
        {t("match.find")}
      </LinkButton>
      {(!me || me.today.state === "unused") && (
        <LinkButton href="/race?quick=daily">{t("match.findDaily")}</LinkButton>
      )}
      <LinkButton class="quiet" href="/ladder">
        {t("match.players")}
      </LinkButton>
      <NotifyChoice />
    </section>
  );
}

function Choices() {
  useTitle(t("race.title"));
  const me = useMe();
  if (me.value === undefined) return <Pending of={[me]} />;
  return (
    <div class="page">
      <h1>{t("match.choose")}</h1>
      <div class="columns">
        <div class="stack">
          <MatchPanel me={me.value} />
          {me.value && <OwnDuels />}
          <RecoveryOffer />
        </div>
        <div class="stack">
          <section class="panel stack">
            <h2>
              <Icon name="people" />
              {t("race.host")}
            </h2>
            <HostForm />
          </section>
          <StandIns />
        </div>
      </div>
    </div>
  );
}

export default function RacePage({ query }: PageProps) {
  const room = query.get("ghost");
  if (room === null)
    return query.has("quick") ? <Search daily={query.get("quick") === "daily"} /> : <Choices />;
  const seat = query.get("seat") ?? "0";
  if (!/^[0-7]$/.test(seat)) return <Notice title={t("error.not_found")} />;
  return <NewRoom fields={{ mode: "race", ghost: { room, seat: Number(seat) } }} />;
}
