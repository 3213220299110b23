/** Waits for a quick match, and after a while offers a bot or a ghost instead. */

import { navigate, setTitle, showPage } from "../app/router.js";
import { backOff, every, pause } from "../app/timers.js";
import { formatClock, t } from "../i18n/language.js";
import { api, identity, isTemporary } from "../net/api.js";
import { socket } from "../net/socket.js";
import { asPlayer, startGame } from "../room/start.js";
import { actionButton } from "../ui/buttons.js";
import { fill, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { playerName } from "../ui/player.js";

const OFFER_MILLISECONDS = 8000;
export const PACES = ["relaxed", "steady", "swift"];

/** @typedef {{room: string, seat: number, player: Player}} Ghost */

/** A person's recent win: on today's deal for a daily match, and otherwise on any other. @param {boolean} daily @param {AbortSignal} signal @returns {Promise<Ghost | undefined>} */
async function findGhost(daily, signal) {
  /** @type {Ghost[]} */
  let wins = [];
  if (!daily) {
    /** @type {Rooms} */
    const { recent } = await api("/rooms", { signal });
    wins = recent
      .filter(
        ({ day, variant, players }) =>
          !day && variant === "freecell" && !players.some(({ id }) => id === identity()?.id),
      )
      .flatMap(({ room, players, kinds, homes }) =>
        players.flatMap((player, seat) =>
          kinds[seat] === "human" && homes[seat] === 52 ? [{ room, seat, player }] : [],
        ),
      );
  }
  if (!wins.length) {
    const { day } = await api("/daily", { signal });
    // Yesterday may still be open, and so hidden.
    const wanted = daily
      ? day
      : new Date(Date.parse(day) - 2 * 86_400_000).toISOString().slice(0, 10);
    /** @type {Leaderboard} */
    const { entries } = await api(`/daily/${wanted}/leaderboard`, { signal });
    wins = entries.filter(({ tally }) => tally.status === "won");
  }
  return wins[Math.floor(Math.random() * wins.length)];
}

/** @param {boolean} daily @param {(fields: object) => Promise<void>} raceInstead @param {AbortSignal} signal */
async function offer(daily, raceInstead, signal) {
  const [ghost] = await Promise.all([
    findGhost(daily, signal).catch(() => undefined),
    pause(OFFER_MILLISECONDS, signal),
  ]);
  const bots = PACES.map((bot) =>
    actionButton(
      {},
      () => raceInstead({ bot, deal: daily ? "daily" : undefined }),
      icon("bot"),
      t(`pace.${bot}`),
    ),
  );
  return [
    h("p", null, t("match.offer")),
    h("div", { class: "row centre" }, bots),
    ghost &&
      actionButton(
        {},
        () => raceInstead({ ghost: { room: ghost.room, seat: ghost.seat } }),
        playerName(ghost.player, "ghost"),
      ),
    h("p", { class: "muted small" }, t("match.stillLooking")),
  ];
}

/** @param {PageContext} context @param {boolean} daily */
export async function quickMatch({ main, signal }, daily) {
  setTitle(t("match.title"));
  let queued = true;
  const enqueue = () =>
    asPlayer(() => socket.request({ t: "match", deal: daily ? "daily" : undefined }));
  /** @param {Room} room */
  const paired = ({ room, phase, you, rated, round }) => {
    if (phase !== "lobby" || you === null || !rated || round > 1) return;
    queued = false;
    navigate(`/room/${room}`, { replace: true });
  };
  socket.on("room", paired, signal);
  signal.addEventListener("abort", () => queued && socket.send({ t: "unmatch" }));
  await enqueue();

  // The queue forgets a player whose connection has dropped.
  const enqueueAgain = async (failures = 0) => {
    try {
      if (queued) await enqueue();
    } catch (error) {
      if (!isTemporary(error)) return void showPage();
      await pause(backOff(failures), signal);
      await enqueueAgain(failures + 1);
    }
  };
  socket.on("welcome", () => enqueueAgain(), signal);

  /** @param {object} fields */
  const raceInstead = async (fields) => {
    await socket.request({ t: "unmatch" });
    // A partner may have been found at the last moment.
    signal.throwIfAborted();
    try {
      await startGame({ mode: "race", ...fields }, { ready: true, replace: true });
    } catch (error) {
      void enqueueAgain();
      throw error;
    }
  };

  const since = Date.now();
  const clock = h("span", { role: "timer" });
  every(250, signal, () => (clock.textContent = formatClock(Date.now() - since)));
  const others = h("div", { class: "match-offer", "aria-live": "polite" });
  void offer(daily, raceInstead, signal).then((parts) => fill(others, parts));
  main.className = "felt";
  fill(
    main,
    h(
      "div",
      { class: "searching" },
      h("div", { class: "radar" }, clock),
      h("h1", null, t(daily ? "match.lookingDaily" : "match.looking")),
      others,
      h("a", { class: "button quiet", href: "/race" }, t("cancel")),
    ),
  );
}
