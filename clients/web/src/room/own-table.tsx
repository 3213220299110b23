/** The viewer's own table in a room, with what a race or a solo game puts around it. */

import type { ComponentChildren } from "preact";

import { DailyField } from "../field/beside.js";
import { t } from "../i18n/language.js";
import { socket } from "../net/socket.js";
import type { RoomFeed } from "../state/room.js";
import { CardTable } from "../table/card-table.js";
import type { TableFeed } from "../table/feed.js";
import { useTable } from "../table/table.js";
import { ReactionButton } from "./news.js";
import { RematchCall } from "./rematch.js";
import { ResultCard, SoloActions, UnsentResult } from "./result-card.js";
import { Rivals } from "./rivals.js";

/** It is covered by the result once the server has stored the game, or at once while it cannot. */
export function SoloTable({ feed }: { feed: TableFeed }) {
  const table = useTable(feed);
  const { room, local } = feed;
  const { game, unsent } = table.seat;
  const isCutOff = local || (unsent > 0 && socket.status !== "online");
  // The whole room follows the last command, and has the game's time and why it ended.
  const cover =
    room.phase === "ended" ? (
      <ResultCard room={room} seat={0} actions={<SoloActions room={room} />} />
    ) : (
      game.tally.status !== "playing" && isCutOff && <UnsentResult room={room} tally={game.tally} />
    );
  return <CardTable table={table} aside={room.day && <DailyField feed={feed} />} cover={cover} />;
}

export function RaceTable({ feed }: { feed: RoomFeed }) {
  const table = useTable(feed);
  const aside = (
    <>
      <Rivals feed={feed} />
      {feed.seat?.counted && (
        <p class="table-note" role="status">
          {t("race.decidedAway")}
        </p>
      )}
      <RematchCall feed={feed} resign={() => table.hand.command("resign")} />
    </>
  );
  return <CardTable table={table} aside={aside} controls={<ReactionButton feed={feed} />} />;
}

/** A table whose surroundings belong to another page, such as an event's. */
export function BareTable({ feed, aside }: { feed: RoomFeed; aside: ComponentChildren }) {
  return <CardTable table={useTable(feed)} aside={aside} />;
}
