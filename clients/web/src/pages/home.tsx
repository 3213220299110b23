import { Pending } from "../app/pending.js";
import { TodayBanner } from "../daily/today.js";
import { DuelNews } from "../duels/lists.js";
import { Happening, NextHeat } from "../events/happening.js";
import { t } from "../i18n/language.js";
import { RetentionNote } from "../me/retention.js";
import { RunningGames } from "../me/running.js";
import { DealForm } from "../room/deal-fields.js";
import { startGame } from "../room/start.js";
import { useTracked } from "../state/answers.js";
import { useMe } from "../state/player.js";
import { LinkButton } from "../ui/buttons.js";
import { Icon } from "../ui/icon.js";

function RacePanel() {
  return (
    <section class="panel offer">
      <h2>
        <Icon name="bolt" />
        {t("race.title")}
      </h2>
      <p class="muted">{t("match.text")}</p>
      <LinkButton class="primary large" href="/race?quick">
        {t("match.find")}
      </LinkButton>
      <LinkButton class="quiet" href="/race">
        {t("match.choose")}
      </LinkButton>
      <LinkButton class="quiet" href="/events">
        {t("home.event")}
      </LinkButton>
    </section>
  );
}

function PracticePanel() {
  return (
    <section class="panel offer">
      <h2>
        <Icon name="cards" />
        {t("home.practice")}
      </h2>
      <p class="muted">{t("home.practiceText")}</p>
      <DealForm action={t("home.deal")} onDeal={(fields) => startGame(fields)} />
    </section>
  );
}

export default function HomePage() {
  const own = useMe();
  const today = useTracked("GET /daily");
  const [me, daily] = [own.value, today.value];
  if (!daily || me === undefined) return <Pending of={[today, own]} />;
  return (
    <div class="page">
      <TodayBanner daily={daily} me={me} />
      <DuelNews />
      <NextHeat me={me} />
      <RunningGames running={me?.running ?? []} />
      <Happening day={daily.day} me={me} />
      <div class="columns">
        <RacePanel />
        <PracticePanel />
      </div>
      <footer>
        <div class="footer-links">
          <a href="/rules">{t("home.rules")}</a>
          <a href="/watch">{t("home.watch")}</a>
          <a href="/clubs">{t("clubs.title")}</a>
          <a href="/import">{t("home.import")}</a>
          <a href="/about">{t("nav.about")}</a>
        </div>
        <RetentionNote />
      </footer>
    </div>
  );
}
