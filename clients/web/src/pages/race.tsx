/** The ways into a race: a quick match, a bot, a ghost, and a lobby for friends. */

import { useTitle } from "../app/frame.js";
import type { PageProps } from "../app/navigation.js";
import { Pending } from "../app/pending.js";
import { t } from "../i18n/language.js";
import { RecoveryOffer } from "../me/recovery.js";
import type { Me } from "../protocol/index.js";
import { HostForm } from "../race/host.js";
import { PACES } from "../race/offer.js";
import { Search } from "../race/search.js";
import { NewRoom } from "../room/new-room.js";
import { startGame } from "../room/start.js";
import { useMe } from "../state/player.js";
import { Button, LinkButton } from "../ui/buttons.js";
import { Icon } from "../ui/icon.js";
import { Notice } from "../ui/notice.js";

function MatchPanel({ me }: { me: Me | null }) {
  return (
    <section class="panel felt stack">
      <div class="spread">
        <h2>
          <Icon name="bolt" />
          {t("match.title")}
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
    </section>
  );
}

function BotPanel() {
  return (
    <section class="panel stack">
      <h2>
        <Icon name="bot" />
        {t("race.bots")}
      </h2>
      <p class="muted">{t("race.botsText")}</p>
      <div class="row paces">
        {PACES.map((bot) => (
          <Button onClick={() => startGame({ mode: "race", bot }, { ready: true })}>
            {t(`pace.${bot}`)}
          </Button>
        ))}
      </div>
      <a href="/daily?results">{t("race.ghosts")}</a>
    </section>
  );
}

function Choices() {
  useTitle(t("race.title"));
  const me = useMe();
  if (me.value === undefined) return <Pending of={[me]} />;
  return (
    <div class="page">
      <h1>{t("race.title")}</h1>
      <div class="columns">
        <div class="stack">
          <MatchPanel me={me.value} />
          <BotPanel />
          <RecoveryOffer />
        </div>
        <section class="panel stack">
          <h2>
            <Icon name="people" />
            {t("race.host")}
          </h2>
          <HostForm />
        </section>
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
