/**
 * A live event, or the best race. `?room=ID` keeps to one series, and `?player=ID` to one player.
 * `?overlay` drops all chrome.
 */

import { useFrame, useTitle } from "../app/frame.js";
import type { PageProps } from "../app/navigation.js";
import { EventsFirst } from "../events/tv.js";
import { t } from "../i18n/language.js";
import { linkTo } from "../net/site.js";
import { Following } from "../spectate/follow.js";
import { Screen } from "../spectate/screen.js";
import { useChannel } from "../state/channel.js";
import { Button, LinkButton } from "../ui/buttons.js";
import { classes } from "../ui/classes.js";
import { copyText } from "../ui/share.js";

function Races({ room, overlay }: { room: string | null; overlay: boolean }) {
  const channel = useChannel((made) => (room ? made.followSeries(room) : made.followBest()));
  return <Screen channel={channel} overlay={overlay} />;
}

export default function TvPage({ query }: PageProps) {
  const [room, player, overlay] = [query.get("room"), query.get("player"), query.has("overlay")];
  useTitle(t("tv.title"));
  useFrame(overlay ? "none" : "page");
  const races = <Races room={room} overlay={overlay} />;
  const overlayLink = linkTo(`/tv?overlay${query.toString() && `&${query}`}`);
  return (
    <div class={classes("tv-page", overlay && "tv-overlay")}>
      <h1 class="unseen">{t("tv.title")}</h1>
      {player ? (
        <Following player={player} overlay={overlay} />
      ) : room ? (
        races
      ) : (
        <EventsFirst>{races}</EventsFirst>
      )}
      {!overlay && (
        <div class="row centre">
          <LinkButton class="small primary" href="/race" icon="bolt">
            {t("watch.race")}
          </LinkButton>
          <LinkButton class="small" href="/watch" icon="eye">
            {t("tv.allRaces")}
          </LinkButton>
          <Button class="small" icon="copy" onClick={() => copyText(overlayLink)}>
            {t("tv.copyOverlay")}
          </Button>
        </div>
      )}
    </div>
  );
}
