/** Beside a table: ghosts of those who played the deal before, and those who play it now. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import { browserStore } from "../app/storage.js";
import { locale, t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { identity } from "../net/identity.js";
import type { Field } from "../protocol/index.js";
import { useTask, useTracked } from "../state/answers.js";
import { useNow } from "../state/lifetime.js";
import type { TableFeed } from "../table/feed.js";
import { classes } from "../ui/classes.js";
import { ProgressBar, progressOf } from "../ui/figures.js";
import { Icon } from "../ui/icon.js";
import { nameOf } from "../ui/player.js";
import { progressAt, standingIn } from "./pace.js";

const ROWS = 4;

export interface Runner {
  /** Null for the viewer. */
  player: Player | null;
  kind: SeatKind;
  label: string;
  progress: number;
}

/** A line and a few bars. The children stand at the line's end. */
export function Pack({
  line,
  runners,
  children,
}: {
  line: string;
  runners?: Runner[];
  children?: ComponentChildren;
}) {
  return (
    <div class="the-field">
      <div class="pack-head">
        <p class="pack-line">{line}</p>
        {children}
      </div>
      <ul class="pack" aria-label={t("race.racers")} hidden={!runners}>
        {runners?.map(({ player, kind, label, progress }) => {
          const name = player
            ? nameOf(player) + (player.tag ? ` #${player.tag}` : "")
            : t("race.you");
          return (
            <li key={player?.id ?? ""} class={classes(!player && "own")}>
              <div>
                <bdi title={name}>{kind === "bot" ? `${name} (${t("kind.bot")})` : name}</bdi>
                <span>{label}</span>
                <b>{progress}%</b>
              </div>
              <ProgressBar tally={{ home: 0, progress }} seat={player ? 7 : 1} />
            </li>
          );
        })}
      </ul>
    </div>
  );
}

function lineOf(field: Field, progress: number, seconds: number) {
  if (!field.sample.length) return field.total ? "" : t("field.first");
  const standing = standingIn(field, progress, seconds);
  const total = standing.total.toLocaleString(locale());
  const key = "place" in standing ? "field.place" : "field.share";
  return t(key, { ...standing, total });
}

interface Props {
  feed: TableFeed;
  field: { route: "daily"; day: string } | { route: "event"; event: string; round: number };
  /** Those who are playing now. A day's are found here. */
  live?: { player: Player; tally: Tally; kind?: SeatKind }[];
}

/** The player can put it away, which the browser remembers. */
export function FieldBeside({ feed, field: source, live }: Props) {
  const [isOff, setOff] = useState(Boolean(browserStore.read("field-off")));
  const toggle = () => {
    browserStore.write("field-off", !isOff || null);
    setOff(!isOff);
  };
  const words = t(isOff ? "field.show" : "field.hide");
  const button = (
    <button class="field-switch" title={words} aria-label={words} onClick={toggle}>
      <Icon name={isOff ? "ghost" : "close"} />
      {isOff && words}
    </button>
  );
  // The ghosts are fetched once, so that they stay the same for the whole game.
  const { value: field } = useTask(isOff ? null : feed.id, (signal) =>
    source.route === "daily"
      ? api("GET /daily/{day}/field", { params: { day: source.day }, signal })
      : api("GET /events/{event}/rounds/{round}/field", {
          params: { event: source.event, round: source.round },
          signal,
        }),
  );
  const today = useTracked(
    "GET /daily/{day}/live",
    source.route === "daily" && field ? { day: source.day } : null,
  );
  const now = useNow(isOff ? null : 500);
  const { room, seat } = feed;
  if (!field || !seat)
    return (
      <Pack line="" runners={isOff ? undefined : []}>
        {button}
      </Pack>
    );

  const seconds = seat.time ?? (now - Number(room.starts_at)) / 1000;
  const progress = progressOf(seat.tally);
  const taken = [identity()?.id, ...field.ghosts.map(({ player }) => player.id)];
  const playing: NonNullable<Props["live"]> = live ?? today.value?.runners ?? [];
  const others = playing.filter(({ player }) => !taken.includes(player.id));
  const runners: Runner[] = [
    { player: null, kind: seat.kind, label: "", progress },
    ...field.ghosts
      .slice(0, ROWS - Math.min(1, others.length))
      .map(({ player, kind, role, trace }) => ({
        player,
        kind,
        label: t(`field.${role}`),
        progress: progressAt(trace, seconds),
      })),
    ...others.map(({ player, kind = "human", tally }) => ({
      player,
      kind,
      label: t("field.live"),
      progress: progressOf(tally),
    })),
  ];
  return (
    <Pack line={lineOf(field, progress, seconds)} runners={runners.slice(0, ROWS + 1)}>
      {button}
    </Pack>
  );
}

export function DailyField({ feed }: { feed: TableFeed }) {
  return <FieldBeside feed={feed} field={{ route: "daily", day: feed.room.day! }} />;
}
