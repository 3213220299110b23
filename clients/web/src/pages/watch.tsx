/** Listed races: live, about to start, and just ended. With none live, an exhibition plays. */

import { useTitle } from "../app/frame.js";
import { Pending } from "../app/pending.js";
import { t } from "../i18n/language.js";
import { isLive, Shelf } from "../spectate/listing.js";
import { Screen } from "../spectate/screen.js";
import { useTracked } from "../state/answers.js";
import { useChannel } from "../state/channel.js";
import { LinkButton } from "../ui/buttons.js";

function Exhibitions() {
  const channel = useChannel((made) => made.showExhibitions());
  return (
    <section class="stand-in" aria-label={t("tv.exhibition")}>
      <Screen channel={channel} />
    </section>
  );
}

export default function WatchPage() {
  useTitle(t("watch.title"));
  const listing = useTracked("GET /rooms");
  if (!listing.value) return <Pending of={[listing]} />;
  const { rooms, recent } = listing.value;
  return (
    <div class="page">
      <div class="spread page-title">
        <h1>{t("watch.title")}</h1>
        <div class="row">
          <LinkButton class="primary" href="/tv" icon="tv">
            {t("tv.title")}
          </LinkButton>
          <LinkButton href="/race" icon="bolt">
            {t("watch.race")}
          </LinkButton>
        </div>
      </div>
      <Shelf name="live" rooms={rooms.filter(isLive)} />
      <Shelf name="lobbies" rooms={rooms.filter(({ phase }) => phase === "lobby")} />
      {!rooms.some(isLive) && <Exhibitions />}
      <Shelf name="recent" rooms={recent} />
      <p class="muted small">
        <a href="/import">{t("watch.import")}</a>
      </p>
    </div>
  );
}
