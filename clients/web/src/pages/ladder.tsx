/** Players by rating, a page at a time, with the visitor's own rung always in view. */

import { useLayoutEffect } from "preact/hooks";

import { useTitle } from "../app/frame.js";
import { type PageProps, renameAddress } from "../app/navigation.js";
import { Pending } from "../app/pending.js";
import { t } from "../i18n/language.js";
import type { Ladder, Rung } from "../protocol/index.js";
import { ChallengeIcon } from "../race/challenge.js";
import { usePages } from "../state/pages.js";
import { LinkButton } from "../ui/buttons.js";
import { classes } from "../ui/classes.js";
import { Pager } from "../ui/pager.js";
import { PlayerName } from "../ui/player.js";

const PAGE_SIZE = 50;
const MEDALS = 3;

function Row({ rung, isOwn }: { rung: Rung; isOwn: boolean }) {
  const { rank, player, rating, races, provisional } = rung;
  return (
    <tr class={classes(isOwn && "you")}>
      <td>
        <span class="rung" data-medal={!provisional && rank <= MEDALS ? rank : undefined}>
          {rank}
        </span>
      </td>
      <td class="name">
        <div class="row">
          <PlayerName player={player} link />
          {isOwn && <span class="badge">{t("ladder.you")}</span>}
        </div>
      </td>
      <td class="muted">{races}</td>
      <td>
        {provisional ? <span title={t("ladder.provisional")}>{rating}?</span> : <b>{rating}</b>}
      </td>
      <td class="challenge-cell">
        <ChallengeIcon player={player} />
      </td>
    </tr>
  );
}

function Rungs({ entries, you }: Ladder) {
  const isOwn = (rung: Rung) => rung.player.id === you?.player.id;
  return (
    <table class="table ladder" aria-label={t("ladder.title")}>
      <thead>
        <tr>
          {["rank", "name", "races", "rating"].map((name) => (
            <th scope="col" class={classes(name === "name" && name)}>
              {t(`ladder.${name}`)}
            </th>
          ))}
          <td class="challenge-cell" />
        </tr>
      </thead>
      {you && !entries.some(isOwn) && (
        <tbody class="apart">
          <Row rung={you} isOwn />
        </tbody>
      )}
      <tbody>
        {entries.map((rung) => (
          <Row key={rung.player.id} rung={rung} isOwn={isOwn(rung)} />
        ))}
      </tbody>
    </table>
  );
}

export default function LadderPage({ query }: PageProps) {
  useTitle(t("ladder.title"));
  const first = Number(/^[1-9]\d{0,3}$/.exec(query.get("page") ?? "")?.[0] ?? 1);
  const pages = usePages("GET /ladder", {}, PAGE_SIZE, (first - 1) * PAGE_SIZE);
  const { value: ladder, offset, total } = pages;
  useLayoutEffect(() => {
    renameAddress(offset ? `/ladder?page=${offset / PAGE_SIZE + 1}` : "/ladder");
  }, [offset]);
  if (!ladder) return <Pending of={[pages]} />;
  const uncertain = [...ladder.entries, ladder.you].some((rung) => rung?.provisional);
  return (
    <div class="page narrow">
      <div class="spread page-title">
        <div class="stack tight">
          <h1>{t("ladder.title")}</h1>
          <p class="muted">{total ? t("ladder.lead", { count: total }) : t("ladder.how")}</p>
        </div>
        <LinkButton class="primary" href="/race?quick" icon="bolt">
          {t("match.find")}
        </LinkButton>
      </div>
      <section class="panel stack">
        {total ? <Rungs {...ladder} /> : <p class="empty">{t("ladder.empty")}</p>}
        <Pager {...pages} />
      </section>
      <div class="stack tight muted small">
        {uncertain && <p>{t("ladder.provisionalNote")}</p>}
        {total > 0 && <p>{t("ladder.how")}</p>}
      </div>
    </div>
  );
}
