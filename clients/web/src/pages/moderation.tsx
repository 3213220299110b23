import { useTitle } from "../app/frame.js";
import type { PageProps } from "../app/navigation.js";
import { Pending } from "../app/pending.js";
import { t } from "../i18n/language.js";
import { Activity } from "../moderation/activity.js";
import { Log, Players, Queue } from "../moderation/lists.js";
import { useMe } from "../state/player.js";
import { LinkButton } from "../ui/buttons.js";
import { classes } from "../ui/classes.js";
import { Notice } from "../ui/notice.js";

const TABS = Object.entries({ queue: Queue, players: Players, log: Log, activity: Activity });

export default function ModerationPage({ query }: PageProps) {
  useTitle(t("mod.title"));
  const me = useMe();
  if (me.value === undefined) return <Pending of={[me]} />;
  if (!me.value?.moderator) return <Notice title={t("error.forbidden.not_moderator")} />;
  const [shown, Tab] = TABS.find(([name]) => query.has(name)) ?? TABS[0];
  return (
    <div class="page moderation">
      <h1>{t("mod.title")}</h1>
      <nav class="row" aria-label={t("mod.title")}>
        {TABS.map(([name]) => (
          <LinkButton
            key={name}
            class={classes(name === shown && "primary")}
            href={`/moderation?${name}`}
            aria-current={name === shown ? "page" : undefined}
          >
            {t(`mod.tab.${name}`)}
          </LinkButton>
        ))}
      </nav>
      <section class="panel stack">
        <Tab />
      </section>
    </div>
  );
}
