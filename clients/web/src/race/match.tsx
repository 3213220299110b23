/** A quick match's lobby, and the way from it back to the search. */

import { useLayoutEffect } from "preact/hooks";

import { t } from "../i18n/language.js";
import { Wait } from "../room/clocks.js";
import { namesOf } from "../room/standings.js";
import { resumeSearch } from "../state/own-search.js";
import type { RoomFeed } from "../state/room.js";
import { LinkButton } from "../ui/buttons.js";
import { toast } from "../ui/toast.js";

/** What a paired player sees. If the match falls through, they go back to where they were. */
export function MatchWait({ feed }: { feed: RoomFeed }) {
  const { room, seat } = feed;
  const hasFailed = !seat || room.seats.length < 2;
  useLayoutEffect(() => {
    if (hasFailed) toast(t(resumeSearch(room.room) ? "match.gone" : "match.failed"));
  }, [hasFailed]);
  const names = namesOf(room.seats.filter((other) => other !== seat).map(({ player }) => player));
  return (
    <>
      <Wait until={room.ready_by}>{t("match.waiting", { names })}</Wait>
      <LinkButton class="quiet" href="/race">
        {t("lobby.leave")}
      </LinkButton>
    </>
  );
}
