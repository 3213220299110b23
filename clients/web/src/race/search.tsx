/** The search for a quick match. It pauses while the tab is hidden, so that no rival waits for it. */

import { useLayoutEffect, useState } from "preact/hooks";

import { useFrame, useTitle } from "../app/frame.js";
import { navigate } from "../app/navigation.js";
import { Failure } from "../app/pending.js";
import { formatClock, t } from "../i18n/language.js";
import { socket } from "../net/socket.js";
import type { GameFields } from "../room/deal-fields.js";
import { addressOfNew } from "../room/start.js";
import { useNow } from "../state/lifetime.js";
import { useSearch } from "../state/match.js";
import { tabHidden } from "../state/visibility.js";
import { LinkButton } from "../ui/buttons.js";
import { sound } from "../ui/sound.js";
import { OtherRivals } from "./offer.js";

const OFFER_MILLISECONDS = 8000;

export function Search({ daily }: { daily: boolean }) {
  // A search hands the time of the first press from page to page until a race starts.
  const [since] = useState<number>(history.state?.since ?? Date.now());
  // A reload, or a return to this page much later, is a new search.
  useLayoutEffect(() => history.replaceState(null, ""), []);
  const [isChoosing, setChoosing] = useState(false);
  const { error } = useSearch(daily, !tabHidden.value && !isChoosing, ({ room }) => {
    sound("start");
    navigate(`/room/${room}`, { replace: true, state: { since } });
  });
  useTitle(t(tabHidden.value ? "match.paused" : "match.title"));
  useFrame("page", error ? "" : "felt");
  useNow(250);
  if (error) return <Failure error={error} />;

  const raceInstead = async (fields: GameFields) => {
    setChoosing(true);
    try {
      await socket.request({ t: "unmatch" });
      // A partner may have been found at the last moment.
      if (location.pathname === "/race")
        navigate(await addressOfNew(fields, true), { replace: true });
    } catch (refusal) {
      setChoosing(false);
      throw refusal;
    }
  };
  const waited = Date.now() - since;
  return (
    <div class="searching">
      <div class="radar">
        <span role="timer">{formatClock(waited)}</span>
      </div>
      <h1>{t(daily ? "match.lookingDaily" : "match.looking")}</h1>
      <div class="match-offer" aria-live="polite">
        {waited >= OFFER_MILLISECONDS && <OtherRivals daily={daily} onChoose={raceInstead} />}
      </div>
      <LinkButton class="quiet" href="/race">
        {t("cancel")}
      </LinkButton>
    </div>
  );
}
