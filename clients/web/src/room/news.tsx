/** What racers tell each other, from a few preset reactions, and what the race tells them. */

import { useRef, useState } from "preact/hooks";

import { pause } from "../app/timers.js";
import { t } from "../i18n/language.js";
import { socket } from "../net/socket.js";
import type { Reaction } from "../protocol/index.js";
import { useLifetime } from "../state/lifetime.js";
import type { RoomFeed } from "../state/room.js";
import { IconButton, useWork } from "../ui/buttons.js";
import { nameInText } from "../ui/player.js";
import { leaderOf } from "./standings.js";

const SHOWN_MILLISECONDS = 3500;
// Progress moves with most moves, so a lead of fewer points than this is no news.
const CLEAR_LEAD = 4;

const FACES = { hello: "👋", luck: "🍀", wow: "😮", oops: "😅", thinking: "🤔", gg: "🤝" };
const REACTIONS = Object.keys(FACES) as Reaction["reaction"][];

/** A button that opens the reactions. */
export function ReactionButton({ feed }: { feed: RoomFeed }) {
  const [isOpen, setOpen] = useState(false);
  const holder = useRef<HTMLDivElement>(null);
  const { run } = useWork();
  useLifetime((signal) => {
    const opener = holder.current!.firstElementChild!;
    addEventListener("click", (event) => event.composedPath().includes(opener) || setOpen(false), {
      signal,
    });
    addEventListener("keydown", ({ key }) => key === "Escape" && setOpen(false), { signal });
  }, []);
  return (
    <div ref={holder} class="reactions">
      <IconButton
        icon="smile"
        label={t("reaction.open")}
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      />
      <div class="reaction-tray" hidden={!isOpen}>
        {REACTIONS.map((reaction) => (
          <button
            class="icon-button"
            aria-label={t(`reaction.${reaction}`)}
            title={t(`reaction.${reaction}`)}
            onClick={() => run(() => socket.request({ t: "react", room: feed.id, reaction }))}
          >
            {FACES[reaction]}
          </button>
        ))}
      </div>
    </div>
  );
}

/** What is worth telling of a change in a race, whose last clear leader was `leader`. */
function newsOf(before: Room, room: Room, leader: number | null) {
  const hasWon = ({ tally, counted }: Seat) => tally?.status === "won" && !counted;
  const name = (index: number) => nameInText(room.seats[index].player);
  const own = room.you === null ? null : room.seats[room.you];
  if (room.decided && !before.decided && own?.place && own.tally?.status === "playing") {
    return t("race.decided", { place: own.place });
  }
  const winner = room.seats.findIndex(
    (seat, index) => hasWon(seat) && !hasWon(before.seats[index] ?? seat),
  );
  if (winner >= 0 && winner !== room.you) return t("race.finished", { name: name(winner) });
  const ahead = leaderOf(room, CLEAR_LEAD);
  if (ahead === null || ahead === leader || room.decided || room.seats.some(hasWon)) return null;
  return ahead === room.you ? t("race.youLead") : t("race.leads", { name: name(ahead) });
}

/** The latest reaction or change of the lead, each for a moment. */
export function RaceNews({ feed }: { feed: RoomFeed }) {
  const [news, setNews] = useState<{ text: string; at: number } | null>(null);
  useLifetime(
    (until) => {
      const tell = (text: string | null) => text && setNews({ text, at: performance.now() });
      const react = ({ seat, reaction }: Reaction) => {
        const name = nameInText(feed.room.seats[seat].player);
        if (reaction in FACES) tell(`${FACES[reaction]} ${name}: ${t(`reaction.${reaction}`)}`);
      };
      let before = feed.room;
      let leader = leaderOf(before, CLEAR_LEAD);
      const notice = () => {
        tell(newsOf(before, feed.room, leader));
        before = feed.room;
        leader = leaderOf(before, CLEAR_LEAD) ?? leader;
      };
      feed.on("reaction", react, until);
      feed.on("change", notice, until);
    },
    [feed],
  );
  useLifetime(
    (until) => news && pause(SHOWN_MILLISECONDS, until).then(() => setNews(null)),
    [news],
  );
  return (
    <div class="race-news" role="status">
      {news && <p key={news.at}>{news.text}</p>}
    </div>
  );
}
