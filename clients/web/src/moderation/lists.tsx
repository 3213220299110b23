/**
 * The moderators' lists: the queue, players, and the log. None is tracked: each is read again after
 * an action, and so never moves under a moderator's hand.
 */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import { formatDay, formatTime, t } from "../i18n/language.js";
import type { Action, Case, Subject } from "../protocol/index.js";
import { useAnswer } from "../state/answers.js";
import { useFetchedPages } from "../state/pages.js";
import { Awaited } from "../ui/awaited.js";
import { Button } from "../ui/buttons.js";
import { Field, Form, Submit } from "../ui/fields.js";
import { Pager } from "../ui/pager.js";
import { isolated, nameInText } from "../ui/player.js";
import { ActionButton, BanButton, ForceNameButton, StrikeDayButton } from "./actions.js";
import { formatSeconds, showTiming } from "./timing.js";

const PAGE_SIZE = 20;
const FLAGS = ["bot", "banned", "locked", "moderator"] as const;

function SubjectName({ player }: { player: Subject | null }) {
  if (!player) return <b class="muted">{t("mod.gone")}</b>;
  const name = <bdi>{player.name}</bdi>;
  return (
    <span class="row subject">
      <b>{player.banned ? name : <a href={`/player/${player.id}`}>{name}</a>}</b>
      {FLAGS.map((flag) => player[flag] && <span class="badge">{t(`mod.is.${flag}`)}</span>)}
    </span>
  );
}

interface RowProps {
  player: Subject | null;
  text?: string;
  note: string;
  /** The buttons. */
  children: ComponentChildren;
}

function Row({ player, text, note, children }: RowProps) {
  return (
    <li>
      <div class="stack tight grow">
        <SubjectName player={player} />
        {text && <span>{text}</span>}
        <span class="muted small">{note}</span>
      </div>
      <div class="row">{children}</div>
    </li>
  );
}

function List({ empty, children }: { empty: string; children: ComponentChildren[] }) {
  return children.length ? <ul class="list">{children}</ul> : <p class="empty">{empty}</p>;
}

function whatIsQuestioned({ game, name, player }: Case) {
  if (!game) {
    return t(name === player.name ? "mod.case.name" : "mod.case.oldName", { name: isolated(name) });
  }
  const pace = t("mod.pace", { count: game.commands, time: formatSeconds(game.seconds) });
  const what = game.day ? t("mod.case.daily", { day: formatDay(game.day) }) : t("mod.case.game");
  return `${what}: ${pace}`;
}

function CaseRow({ questioned, onDone }: { questioned: Case; onDone: () => void }) {
  const { player, game, reports, reasons, at } = questioned;
  const grounds = reasons.map((reason) => t(`mod.reason.${reason}`));
  if (reports) grounds.push(t("mod.reports", { count: reports }));
  const note = [...grounds, formatTime(at)].join(" · ");
  const target = { player, onDone };
  return (
    <Row player={player} text={whatIsQuestioned(questioned)} note={note}>
      {game ? (
        <Button class="small" onClick={() => showTiming(player.name, game)}>
          {t("mod.timing")}
        </Button>
      ) : (
        <ForceNameButton {...target} />
      )}
      {game?.day && <ActionButton action="strike" day={game.day} {...target} />}
      <BanButton {...target} />
      <ActionButton action="dismiss" room={game?.room} {...target} />
    </Row>
  );
}

export function Queue() {
  const pages = useFetchedPages("GET /moderation/cases", {}, PAGE_SIZE);
  if (!pages.value) return <Awaited error={pages.error} />;
  return (
    <>
      <List empty={t("mod.empty.cases")}>
        {pages.value.cases.map((questioned) => (
          <CaseRow key={questioned.case} questioned={questioned} onDone={pages.reload} />
        ))}
      </List>
      <Pager {...pages} />
    </>
  );
}

function LogRow({ logged, onDone }: { logged: Action; onDone: () => void }) {
  const { at, by, action, player, day, name, was, undoable } = logged;
  const detail = day ? formatDay(day) : name && `${isolated(was ?? "")} → ${isolated(name)}`;
  const text = t(`mod.did.${action}`) + (detail ? `: ${detail}` : "");
  const note = `${by ? nameInText(by) : t("mod.host")} · ${formatTime(at)}`;
  return (
    <Row player={player} text={text} note={note}>
      {undoable && player && (
        <ActionButton
          action={action === "ban" ? "unban" : "unstrike"}
          label={t("mod.undo")}
          {...{ player, day, onDone }}
        />
      )}
    </Row>
  );
}

export function Log() {
  const pages = useFetchedPages("GET /moderation/actions", {}, PAGE_SIZE);
  if (!pages.value) return <Awaited error={pages.error} />;
  return (
    <>
      <List empty={t("mod.empty.actions")}>
        {pages.value.actions.map((logged) => (
          <LogRow
            key={`${logged.at} ${logged.action} ${logged.player?.id}`}
            logged={logged}
            onDone={pages.reload}
          />
        ))}
      </List>
      <Pager {...pages} />
    </>
  );
}

function PlayerRow(target: { player: Subject; onDone: () => void }) {
  const { id, played, seen_at, locked } = target.player;
  const seen = formatTime(seen_at, { dateStyle: "medium" });
  return (
    <Row player={target.player} note={t("mod.facts", { id, played: played ?? "—", seen })}>
      <ForceNameButton {...target} />
      {locked && <ActionButton action="unlock" {...target} />}
      <StrikeDayButton player={target.player} />
      <BanButton {...target} />
    </Row>
  );
}

/** The newest names, until something is searched for. */
export function Players() {
  const [text, setText] = useState("");
  const { value, error, reload } = useAnswer("GET /moderation/players", { q: text });
  const search = ({ q }: Record<string, string>) => {
    setText(q.trim());
    reload();
  };
  return (
    <>
      <Form class="joined" onSubmit={search}>
        <Field label={t("mod.searchFor")}>
          <input type="search" name="q" autocomplete="off" />
        </Field>
        <Submit>{t("mod.search")}</Submit>
      </Form>
      <h2>{t(text ? "mod.found" : "mod.newest")}</h2>
      {value ? (
        <List empty={t("mod.empty.players")}>
          {value.players.map((player) => (
            <PlayerRow key={player.id} player={player} onDone={reload} />
          ))}
        </List>
      ) : (
        <Awaited error={error} />
      )}
      {value?.complete === false && <p class="muted small">{t("mod.incomplete")}</p>}
    </>
  );
}
