/** The page of "Race someone". With nobody there, it leads on to a duel. */

import { useLayoutEffect, useState } from "preact/hooks";

import { useFrame, useTitle } from "../app/frame.js";
import { navigate } from "../app/navigation.js";
import { Failure } from "../app/pending.js";
import { playDuel } from "../duels/actions.js";
import { explain, formatClock, t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { asPlayer } from "../net/sign-in.js";
import { socket } from "../net/socket.js";
import { startGame } from "../room/start.js";
import { useNow } from "../state/lifetime.js";
import {
  amendSearch,
  endSearch,
  insteadOfSearch,
  type OwnSearch,
  ownSearch,
  searchRefusal,
  startSearch,
} from "../state/own-search.js";
import { tabHidden } from "../state/visibility.js";
import { Button } from "../ui/buttons.js";
import { NotifyChoice } from "./notify.js";

const OFFER_MILLISECONDS = 2000;
// With the duel's own countdown, the cards come within ten seconds of the press.
const CHOOSING_MILLISECONDS = 4000;

const bePatient = () => amendSearch({ isPatient: true });

/** The duel starts by itself, unless the player shows in any way that they would rather choose. */
function Offer({ search: { since, daily, isPatient } }: { search: OwnSearch }) {
  const [startsAt] = useState(Date.now() + CHOOSING_MILLISECONDS);
  const [refusal, setRefusal] = useState<unknown>();
  useNow(100);
  const duel = () =>
    insteadOfSearch(async () => {
      const made = await asPlayer(() => api("POST /duels", { body: { key: `search-${since}` } }));
      await playDuel(made, { replace: true });
    }).catch((error) => (bePatient(), setRefusal(error)));
  const bot = () =>
    insteadOfSearch(() =>
      startGame(
        { mode: "race", bot: "steady", deal: daily ? "daily" : undefined },
        { ready: true, replace: true },
      ),
    );
  // A duel is never on today's deal, so it is not what that search has asked for.
  const isAutomatic = !isPatient && !daily;
  const seconds = Math.max(0, Math.ceil((startsAt - Date.now()) / 1000));
  const isDue = isAutomatic && seconds === 0;
  useLayoutEffect(() => void (isDue && duel()), [isDue]);
  return (
    <>
      <p>{t("match.offer")}</p>
      <Button class="primary large" icon="bolt" onClick={duel}>
        {t("duel.start")}
        {isAutomatic && <span aria-hidden>{seconds || "…"}</span>}
      </Button>
      <p class="muted small" role={refusal ? "alert" : undefined}>
        {refusal ? explain(refusal) : t("duel.about")}
      </p>
      <div class="row centre">
        <Button icon="bot" onClick={bot}>
          {t("match.bot")}
        </Button>
        {isAutomatic && <Button onClick={bePatient}>{t("match.wait")}</Button>}
      </div>
      {!isAutomatic && <p class="muted small">{t("match.stillLooking")}</p>}
      {!isAutomatic && <NotifyChoice />}
    </>
  );
}

export function Search({ daily }: { daily: boolean }) {
  const [hasBegun, setBegun] = useState(false);
  useLayoutEffect(() => {
    const own = ownSearch.peek();
    if (!own || own.rival || own.daily !== daily) startSearch({ daily });
    setBegun(true);
    // Whoever leaves this page for another has chosen to browse while the search goes on.
    return bePatient;
  }, []);
  const [own, refusal] = [ownSearch.value, searchRefusal.value];
  useTitle(t(tabHidden.value ? "match.paused" : "match.find"));
  useFrame("page", refusal ? "" : "felt");
  useNow(100);
  if (!hasBegun) return null;
  if (refusal) return <Failure error={refusal} />;
  if (!own) {
    return (
      <div class="searching">
        <h1>{t("match.ended")}</h1>
        <Button class="primary large" onClick={() => startSearch({ daily })}>
          {t("match.find")}
        </Button>
      </div>
    );
  }
  const waited = Date.now() - own.since;
  const isOffline = socket.status === "offline";
  const cancel = () => (endSearch(), navigate("/race"));
  return (
    <div class="searching" onKeyDown={bePatient}>
      <div class="radar">
        <span role="timer">{formatClock(waited)}</span>
      </div>
      <h1>{t(daily ? "match.lookingDaily" : "match.looking")}</h1>
      <div class="match-offer" aria-live="polite">
        {isOffline && <p>{t("match.offline")}</p>}
        {!isOffline && !own.rival && waited >= OFFER_MILLISECONDS && <Offer search={own} />}
      </div>
      <Button class="quiet" onClick={cancel}>
        {t("cancel")}
      </Button>
    </div>
  );
}
