/** The banner that says who wants to race now, and how the visitor's own search is going. */

import { useState } from "preact/hooks";

import { visit } from "../app/navigation.js";
import { formatClock, t } from "../i18n/language.js";
import { socket } from "../net/socket.js";
import { useNow } from "../state/lifetime.js";
import {
  endSearch,
  isEngaged,
  isOnSearchPage,
  type OwnSearch,
  ownSearch,
  startSearch,
} from "../state/own-search.js";
import { sendDuel, useSearcher } from "../state/searcher.js";
import { type Call, useCalls } from "../state/seeks.js";
import { tabHidden } from "../state/visibility.js";
import { Button, IconButton, LinkButton } from "../ui/buttons.js";
import { nameInText, PlayerName } from "../ui/player.js";
import { useNotification, wantsNotifying } from "./notify.js";

const DISMISSALS_KEPT = 40;

const keyOf = ({ player, since }: Call) => `${player.id} ${since}`;

const wishOf = ({ deal, isChallenge }: Call) =>
  t(deal ? "seek.daily" : isChallenge ? "seek.challenge" : "seek.open");

function Caller({ call, onDismiss }: { call: Call; onDismiss: () => void }) {
  const { player, rating, deal } = call;
  const accept = () => startSearch({ rival: player, daily: deal !== null, accepts: true });
  return (
    <div class="call seek">
      <p class="grow">
        <b>
          <PlayerName player={player} link /> <span class="muted">{rating}</span>
        </b>
        <span>{wishOf(call)}</span>
      </p>
      <Button class="primary small" onClick={accept}>
        {t("seek.accept")}
      </Button>
      <IconButton icon="close" label={t("seek.dismiss")} onClick={onDismiss} />
    </div>
  );
}

function statusOf({ daily, rival, accepts, isSeen }: OwnSearch) {
  if (socket.status === "offline") return t("match.offline");
  if (!rival) return t(daily ? "match.lookingDaily" : "match.looking");
  const key = accepts ? "seek.joining" : isSeen ? "challenge.seen" : "challenge.asking";
  return t(key, { name: nameInText(rival) });
}

function Searching({ search }: { search: OwnSearch }) {
  const { since, daily, rival, isSeen } = search;
  useNow(500);
  return (
    <div class="call own-search">
      <p class="grow">
        <b>{statusOf(search)}</b>
        <span role="timer" aria-live="off">
          {formatClock(Date.now() - since)}
        </span>
      </p>
      {!rival && (
        <LinkButton class="small" href={daily ? "/race?quick=daily" : "/race?quick"}>
          {t("match.raceNow")}
        </LinkButton>
      )}
      {rival && isSeen && !search.accepts && (
        <Button class="small" onClick={() => sendDuel(rival)}>
          {t("challenge.asDuel")}
        </Button>
      )}
      <IconButton icon="close" label={t("match.stop")} onClick={endSearch} />
    </div>
  );
}

export function Calls() {
  useSearcher();
  const own = ownSearch.value;
  // An overlay is shown to other people.
  const isFree = !isEngaged() && !visit.value.query.has("overlay");
  const calls = useCalls(isFree && (!tabHidden.value || wantsNotifying()));
  const [dismissed, setDismissed] = useState<string[]>([]);
  const call = own?.accepts ? undefined : calls.find((each) => !dismissed.includes(keyOf(each)));
  useNotification(
    call && tabHidden.value ? `${nameInText(call.player)} ${wishOf(call)}` : null,
    Boolean(call?.isChallenge || own),
  );
  const dismiss = () => setDismissed([...calls.map(keyOf), ...dismissed].slice(0, DISMISSALS_KEPT));
  return (
    <div class="calls" aria-live="polite">
      {call && <Caller key={keyOf(call)} call={call} onDismiss={dismiss} />}
      {own && isFree && (own.rival || !isOnSearchPage()) && <Searching search={own} />}
    </div>
  );
}
