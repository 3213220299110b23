/** A player's duels as the rows of a list. */

import type { ComponentChildren } from "preact";

import { t } from "../i18n/language.js";
import { identity } from "../net/identity.js";
import type { Duel } from "../protocol/index.js";
import { ChallengeButton, recordInWords } from "../race/challenge.js";
import { changeInWords } from "../race/figures.js";
import { useTracked } from "../state/answers.js";
import { usePages } from "../state/pages.js";
import { Button, IconButton, LinkButton } from "../ui/buttons.js";
import { Icon } from "../ui/icon.js";
import { Pager } from "../ui/pager.js";
import { PlayerName } from "../ui/player.js";
import { markRead, playDuel } from "./actions.js";
import { duelAddress, hasEnded, headlineOf, outlookOf, ownSide, rivalSide } from "./words.js";

const ROWS_AT_HOME = 3;
const PAGE_SIZE = 5;

function Row({ duel, children }: { duel: Duel; children?: ComponentChildren }) {
  const [own, rival] = [ownSide(duel), rivalSide(duel)];
  const { against, state, rated } = duel;
  const details = [
    state === "your_turn" ? outlookOf(duel) : headlineOf(duel),
    own?.rating && changeInWords(own.rating),
    against?.races && t("duel.record", { record: recordInWords(against) }),
    !hasEnded(duel) && !rated && t("race.unrated"),
  ];
  return (
    <li class="duel-row" data-state={state}>
      <a class="stack tight grow" href={duelAddress(duel)}>
        <b>{rival ? <PlayerName player={rival.player} /> : t("duel.openTitle")}</b>
        <span class="muted small">{details.filter(Boolean).join(" · ")}</span>
      </a>
      {state === "your_turn" && (
        <Button class="primary small" onClick={() => playDuel(duel)}>
          {t(own?.started ? "home.resume" : "duel.play")}
        </Button>
      )}
      {hasEnded(duel) && rival && (
        <ChallengeButton class="small" player={rival.player} label={t("race.rematch")} />
      )}
      {children}
    </li>
  );
}

/** For the home page: the duels that wait for the player, and those that ended while they were away. */
export function DuelNews() {
  const news = useTracked("GET /me/duels", identity() ? {} : null).value;
  if (!news?.turns && !news?.ended.length) return null;
  // A result keeps one row, however many duels wait.
  const turns = news.your_turn.slice(0, ROWS_AT_HOME - Math.min(1, news.ended.length));
  const ended = news.ended.slice(0, ROWS_AT_HOME - turns.length);
  return (
    <section class="panel stack tight duel-news">
      <div class="spread">
        <h2>
          <Icon name="bolt" />
          {t(news.turns ? "duel.yourTurn" : "duel.whileAway")}
        </h2>
        {news.turns + news.ended.length > ROWS_AT_HOME && (
          <LinkButton class="quiet small" href="/race">
            {t("duel.all")}
          </LinkButton>
        )}
      </div>
      <ul class="list">
        {turns.map((duel) => (
          <Row key={duel.duel} duel={duel} />
        ))}
        {ended.map((duel) => (
          <Row key={duel.duel} duel={duel}>
            <IconButton icon="close" label={t("duel.dismiss")} onClick={() => markRead(duel)} />
          </Row>
        ))}
      </ul>
    </section>
  );
}

/** All of the player's duels. With none, nothing is drawn. */
export function OwnDuels() {
  const pages = usePages("GET /duels", {}, PAGE_SIZE);
  if (!pages.value?.duels.length) return null;
  return (
    <section class="panel stack tight own-duels">
      <h2>{t("duel.yours")}</h2>
      <ul class="list">
        {pages.value.duels.map((duel) => (
          <Row key={duel.duel} duel={duel} />
        ))}
      </ul>
      <Pager {...pages} />
    </section>
  );
}
