/** Before a race: the link to send, what the viewer can do next, and the countdown. */

import { explain, t } from "../i18n/language.js";
import { RequestError } from "../net/errors.js";
import { fetchMe } from "../old/api.js";
import { socket } from "../net/socket.js";
import { matchWait } from "../race/match.js";
import { actionButton } from "../old/buttons.js";
import { confirmed, openDialog } from "../old/dialog.js";
import { fill, h } from "../old/dom.js";
import { icon } from "../old/icons.js";
import { namePrompt } from "../old/name-prompt.js";
import { playerName } from "../old/player.js";
import { qrCode } from "../old/qr.js";
import { linkField } from "../old/share.js";
import { toast } from "../old/toast.js";
import { countdown } from "./clock.js";
import { freeSeats, seatList } from "./lobby-seats.js";
import { isGroup, nameInText, roundAddress, seriesScore, seriesTable } from "./standings.js";
import { asPlayer } from "./start.js";
import { isQuickMatch, roomTitle, termBadges } from "./terms.js";

/** @typedef {import("./feed.js").RoomFeed} RoomFeed */
/** @typedef {import("./readiness.js").Readiness} Readiness */

const MAIN = { class: "button primary large", "data-focus": "main" };

/** @param {...Child} words */
const status = (...words) => h("p", { class: "waiting", role: "status" }, words);

/** @param {Player[]} players */
const namesOf = (players) => players.map(nameInText).join(", ");

/** Those whom a start would leave behind. @param {RoomFeed} feed */
function unready(feed) {
  const absent = feed.room.seats.filter(
    (seat) => seat !== feed.seat && !(seat.ready && feed.isConnected(seat)),
  );
  return [...absent.map(({ player }) => player), ...feed.room.awaited];
}

/** Whether a rival is ready, and the viewer is not. @param {RoomFeed} feed */
export function isWaitedFor({ room, seat }) {
  if (room.phase !== "lobby" || seat?.ready !== false) return false;
  const others = room.seats.filter((other) => other !== seat && other.kind === "human");
  return others.some(({ ready }) => ready || isQuickMatch(room));
}

/** @param {string} id */
function invitation(id) {
  const path = `/room/${id}`;
  const enlarge = () => {
    const link = h("p", { class: "small" }, location.origin + path);
    openDialog(t("lobby.scan"), h("div", { class: "qr-large" }, qrCode(path, 400), link));
  };
  const code = { type: "button", class: "qr-button", title: t("lobby.scan"), onclick: enlarge };
  return h(
    "div",
    { class: "invitation" },
    linkField(t("lobby.invite"), location.origin + path),
    h("button", code, qrCode(path, 104)),
  );
}

/** @param {Room} room @param {AbortSignal} signal */
function runningAttemptLink({ day }, signal) {
  const link = h("a", { ...MAIN, href: "/daily" }, t("home.resumeDaily"));
  // Just after midnight the attempt may be yesterday's, to which /daily does not lead.
  fetchMe(signal).then(
    (me) => {
      const attempt = me?.running.find((game) => game.ranked && game.day === day);
      if (attempt) link.href = `/room/${attempt.room}`;
    },
    () => null,
  );
  return link;
}

/** A seat for a viewer who has none, or why there is none. @param {RoomFeed} feed @param {AbortSignal} signal */
function outsiderStep({ room, id }, signal) {
  const refusal = room.seat_refusal;
  if (!refusal) {
    const join = () => asPlayer(() => socket.request({ t: "join", room: id }));
    return actionButton(MAIN, join, t("lobby.join"));
  }
  let why = explain(new RequestError(refusal));
  if (refusal === "room_full" && room.rated) why = t("lobby.private");
  else if (refusal === "room_full" && room.awaited.length) why = t("lobby.allKept");
  return [
    status(`${why}. ${t("lobby.watching")}`),
    refusal === "attempt_running" && runningAttemptLink(room, signal),
    refusal === "daily_deal" && h("a", { ...MAIN, href: "/daily" }, t("home.playDaily")),
  ];
}

/** What a racer who is ready still waits for. @param {RoomFeed} feed */
function waitInWords(feed) {
  const { seats, options, host, you } = feed.room;
  const absent = unready(feed);
  if (absent.length) return t("lobby.waitingFor", { names: namesOf(absent) });
  if (seats.length < 2) return t("lobby.alone");
  if (options.start === "host" && host !== you) return t("lobby.waitingForHost");
  return t(options.start === "host" ? "lobby.startOrWait" : "lobby.waiting");
}

/** @param {RoomFeed} feed @param {(ready: boolean) => Promise<boolean>} setReady */
function racerStep(feed, setReady) {
  const { room, seat, id } = feed;
  const starts = room.options.start === "host" && room.host === room.you;
  const count = room.seats.length + room.awaited.length - unready(feed).length;
  const start = async () => {
    const absent = unready(feed);
    const text = t("lobby.startText", { names: namesOf(absent) });
    if (absent.length && !(await confirmed(t("lobby.startAsk"), text, t("lobby.startAnyway"))))
      return;
    // The host's own Ready may be the last that a full room waits for.
    if ((await setReady(true)) && feed.room.phase === "lobby")
      await socket.request({ t: "start", room: id });
  };
  const canStart = starts && count >= 2;
  const toggle = { class: "button", "data-focus": "ready" };
  return [
    seat?.ready && status(waitInWords(feed)),
    canStart && actionButton(MAIN, start, t("lobby.start", { count })),
    seat?.ready
      ? actionButton(toggle, () => setReady(false), t("lobby.takeBack"))
      : actionButton(
          canStart ? toggle : { ...toggle, class: MAIN.class },
          () => setReady(true),
          t("lobby.ready"),
        ),
    starts && !canStart && h("p", { class: "muted small" }, t("lobby.hostStarts")),
  ];
}

/** @param {RoomFeed} feed @param {Readiness} readiness @param {boolean} overlay @param {AbortSignal} signal */
export function lobbyScene(feed, readiness, overlay, signal) {
  const head = h("div", { class: "stack" });
  const step = h("div", { class: "stack lobby-step" });
  const series = h("section", { class: "panel" });
  const matched = isQuickMatch(feed.room);
  const invite = !matched && !overlay && invitation(feed.id);
  // A host begins by sending the link, and everyone else by getting ready.
  const invites = feed.room.round === 1 && feed.seat !== null && feed.room.you === feed.room.host;
  const name = namePrompt(() => feed.refresh(), signal);
  const naming = h("div", { class: "naming" }, name.element);
  const wait = matched && feed.seat && !overlay && matchWait(feed, signal);
  let [wasSeated, stepShown] = [false, ""];

  /** @param {boolean} ready */
  async function setReady(ready) {
    if (ready && !(await name.save())) return false;
    await readiness.set(ready);
    return true;
  }

  /** Buttons keep their nodes while nothing that they say changes, so that no press is lost. */
  function showStep() {
    const { room, seat } = feed;
    const leave = { class: "button quiet", href: "/race", "data-focus": "leave" };
    const parts = h(
      "div",
      null,
      seat && room.day && h("p", { class: "muted small" }, t("lobby.daily")),
      !wait && (seat ? racerStep(feed, setReady) : outsiderStep(feed, signal)),
      seat && h("a", leave, t("lobby.leave")),
    );
    if (parts.textContent === stepShown) return;
    stepShown = parts.textContent ?? "";
    fill(step, wait, [...parts.children]);
  }

  function show() {
    const { room, seat, presence } = feed;
    if (wasSeated && !seat && !matched && !room.seat_refusal) toast(t("lobby.unseated"));
    wasSeated = Boolean(seat);
    const watchers = presence?.watchers ?? 0;
    if (invite) invite.hidden = !freeSeats(room) && !room.awaited.length;
    naming.hidden = !seat || matched || overlay;
    fill(
      head,
      h(
        "div",
        { class: "spread" },
        h("h1", null, h("bdi", null, roomTitle(room))),
        watchers > 0 &&
          h("span", { class: "badge" }, icon("eye"), t("watchers", { count: watchers })),
      ),
      termBadges(room),
      !isGroup(room) && seriesScore(room),
      room.previous &&
        !overlay &&
        h(
          "a",
          { class: "small", href: roundAddress(room.previous), target: "_blank" },
          t("series.result", { round: room.round - 1 }),
        ),
    );
    series.hidden = room.round < 2 || !isGroup(room);
    fill(series, seriesTable(room));
    if (!overlay) showStep();
  }

  feed.on("change", () => feed.room.phase === "lobby" && show(), signal);
  show();
  return h(
    "div",
    { class: "page lobby" },
    head,
    h(
      "div",
      { class: "panel lobby-panel" },
      h("div", { class: "stack" }, invites ? [invite, naming, step] : [naming, step]),
      seatList(feed, signal),
      !invites && invite,
    ),
    series,
  );
}

/** @param {RoomFeed} feed @param {AbortSignal} signal */
export function countdownScene(feed, signal) {
  const racers = feed.room.seats.map(({ player, kind }, index) =>
    h("li", null, h("span", { class: `swatch series-${index}` }), playerName(player, kind)),
  );
  return h(
    "div",
    { class: "starting" },
    h("h1", null, t("lobby.starting")),
    countdown(feed, signal),
    h("ul", null, racers),
  );
}
