/** The panel of an event's entrants: the standings, and a tab for each round. */

import { useState } from "preact/hooks";

import { t } from "../i18n/language.js";
import type { Placing, Standing } from "../protocol/index.js";
import { dealAddress } from "../room/terms.js";
import type { EventView } from "../state/event.js";
import { usePages } from "../state/pages.js";
import { compareAddress } from "../study/compare.js";
import { Awaited } from "../ui/awaited.js";
import { Button } from "../ui/buttons.js";
import { Pager } from "../ui/pager.js";
import { hasReplays, isOver, isRunning, stageOf } from "./course.js";
import { EntrantList, RoundTable, StandingsTable } from "./tables.js";

export const PAGE_SIZE = 50;
// Each viewer's own pages cost the server more than the digest that all share, so a crowd gets
// them only on request.
const CROWD = 100;

interface Props {
  view: EventView;
  onWatch: (player: string) => unknown;
}

function startedRounds({ event, digest }: EventView) {
  if (event.phase === "waiting" || event.cancelled) return 0;
  if (event.pace === "open") return event.rounds;
  return event.round === null ? (digest?.round ?? 0) : event.round - Number(event.paused);
}

/** The entries, and after them those of `more` that they lack. */
function joined<Entry extends { player: Player }>(entries: Entry[], more: (Entry | null)[]) {
  const has = ({ player }: Entry) => entries.some((entry) => entry.player.id === player.id);
  return [...entries, ...more.filter((each): each is Entry => each !== null && !has(each))];
}

function Standings({ view, entries }: { view: EventView; entries: Standing[] }) {
  if (!entries.length) return <p class="empty">{t("event.nobody")}</p>;
  const List = startedRounds(view) ? StandingsTable : EntrantList;
  return <List view={view} entries={entries} />;
}

function Round({ view, round, entries, onWatch }: Props & { round: number; entries: Placing[] }) {
  if (!entries.length) return <p class="empty">{t("event.noGames")}</p>;
  return <RoundTable event={view.event} round={round} entries={entries} onWatch={onWatch} />;
}

function WholeStandings({ view }: { view: EventView }) {
  const pages = usePages("GET /events/{event}/standings", { event: view.event.event }, PAGE_SIZE);
  if (!pages.value) return <Awaited error={pages.error} />;
  return (
    <>
      <Standings view={view} entries={joined(pages.value.entries, [pages.value.you])} />
      <Pager {...pages} />
    </>
  );
}

function WholeRound(props: Props & { round: number }) {
  const params = { event: props.view.event.event, round: props.round };
  const pages = usePages("GET /events/{event}/rounds/{round}", params, PAGE_SIZE);
  if (!pages.value) return <Awaited error={pages.error} />;
  const [first, second] = pages.offset ? [] : pages.value.entries;
  const isComparable =
    second && hasReplays(props.view.event, props.round) && !isRunning(first) && !isRunning(second);
  return (
    <>
      <Round {...props} entries={joined(pages.value.entries, [pages.value.you])} />
      {isComparable && (
        <a class="small" href={compareAddress(first, second)}>
          {t("compare.topTwo")}
        </a>
      )}
      <Pager {...pages} />
    </>
  );
}

/** One round's games, or with 0 the standings. */
function Tab(props: Props & { round: number }) {
  const { view, round } = props;
  const { event, digest } = view;
  const [wantsAll, setWantsAll] = useState(false);
  const isInDigest = !round || (round === event.round && stageOf(event) === "round");
  if (wantsAll || view.entrants <= CROWD || !isInDigest)
    return round ? <WholeRound {...props} /> : <WholeStandings view={view} />;
  if (!digest) return null;
  const games = digest.round === round ? joined(digest.leaders, digest.nearby) : [];
  return (
    <>
      {round ? (
        <Round {...props} entries={games} />
      ) : (
        <Standings view={view} entries={joined(digest.top, [digest.you])} />
      )}
      <Button class="quiet" onClick={() => setWantsAll(true)}>
        {t("event.showAll")}
      </Button>
    </>
  );
}

export function Results({ view, onWatch }: Props) {
  const { event } = view;
  const [stage, started] = [stageOf(event), startedRounds(view)];
  // The viewer's choice of a tab lasts until the event moves on.
  const moment = `${stage} ${event.round}`;
  const [chosen, setChosen] = useState({ moment: "", round: 0 });
  const usual = stage === "round" ? Number(event.round) : 0;
  const tab = chosen.moment === moment ? chosen.round : usual;
  const deal = tab > 0 && hasReplays(event, tab) && event.deals[tab - 1];
  return (
    <section class="panel stack event-results">
      <h2>{t("event.entrants", { count: view.entrants })}</h2>
      {started > 0 && (
        <div class="event-tabs">
          {Array.from({ length: started + 1 }, (_, round) => (
            <button
              class="button small"
              aria-pressed={round === tab}
              onClick={() => setChosen({ moment, round })}
            >
              {round ? t("race.round", { round }) : t("event.standings")}
            </button>
          ))}
        </div>
      )}
      <Tab view={view} round={tab} onWatch={onWatch} />
      {started > 0 && (
        <p class="muted small">
          {deal && (
            <>
              <a href={dealAddress(deal, event.variant)}>{t("dealNumber", { deal })}</a>
              {". "}
            </>
          )}
          {t("event.pointsText")}
          {!tab && event.rounds > 1 && ` ${t("event.tiesText")}`}
          {event.pace === "open" && !isOver(event) && ` ${t("event.provisional")}`}
        </p>
      )}
    </section>
  );
}
