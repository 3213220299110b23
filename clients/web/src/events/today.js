/** The home page's live parts: the next heat, and what is happening on the site. */

import { navigate } from "../old/router.js";
import { formatTime, t } from "../i18n/language.js";
import { identity } from "../net/identity.js";
import { api } from "../old/api.js";
import { trackAside } from "../old/track.js";
import { asPlayer } from "../room/start.js";
import { isLive } from "../spectate/listing.js";
import { actionButton } from "../old/buttons.js";
import { fill, h } from "../old/dom.js";
import { icon } from "../old/icons.js";
import { eventAddress, eventClock, isOver } from "./course.js";
import { eventRow, linkRow, ownEventRow } from "./lists.js";
import { inTurn } from "./redrawing.js";

const EVENTS_SHOWN = 3;

/** The first heat that the viewer is in, or could still play. @param {EventInfo[]} events @param {Me | null} me */
function nextHeat(events, me) {
  const spentDay = me && me.today.state !== "unused" ? me.today.day : null;
  return events.find((event) => {
    const day = new Date(Number(event.starts_at)).toISOString().slice(0, 10);
    const playing = event.entered && event.phase === "running";
    return event.host === null && !isOver(event) && (playing || day !== spentDay);
  });
}

/** @param {EventInfo} heat @param {AbortSignal} signal */
function heatParts(heat, signal) {
  const enter = async () => {
    await asPlayer(() => api(`/events/${heat.event}/entry`, { method: "POST" }));
    navigate(eventAddress(heat));
  };
  const time = formatTime(Number(heat.starts_at), {
    weekday: "long",
    hour: "numeric",
    minute: "2-digit",
  });
  const attributes = { class: "button", "data-focus": "heat" };
  const count = heat.entrants > 0 ? ` ${t("home.heatEntrants", { count: heat.entrants })}` : "";
  return [
    h(
      "div",
      { class: "stack tight grow" },
      h(
        "h2",
        null,
        icon("flag"),
        heat.phase === "waiting" ? t("home.heat", { time }) : t("home.heatNow"),
      ),
      h("p", { class: "muted small" }, t("home.heatText") + count),
    ),
    eventClock({ event: heat }, signal),
    heat.entered
      ? h("a", { ...attributes, href: eventAddress(heat) }, icon("check"), t("home.heatOpen"))
      : actionButton(attributes, enter, t("home.heatEnter")),
  ];
}

/** Each panel is hidden while it has nothing to say. @param {Daily} daily @param {Me | null} me @param {AbortSignal} signal */
export function livePanels(daily, me, signal) {
  const heat = h("section", { class: "panel heat", hidden: true });
  const now = h("section", { class: "panel stack tight happening", hidden: true });
  const nextSignal = inTurn(signal);
  /** @type {{own: OwnEvent[], events: EventInfo[], rooms: ListedRoom[], attempts: number}} */
  const site = { own: [], events: [], rooms: [], attempts: 0 };
  let shown = "";

  /** @param {Partial<typeof site>} news */
  function show(news) {
    const { own, events, rooms, attempts } = Object.assign(site, news);
    const races = rooms.filter(isLive).length;
    const lobbies = rooms.filter(
      (room) => room.phase === "lobby" && !room.rated && room.players.length < room.seats,
    ).length;
    const heatId = nextHeat(events, me)?.event;
    const mine = own
      .filter(({ phase, event }) => phase !== "ended" && event !== heatId)
      .slice(0, EVENTS_SHOWN);
    const others = events
      .filter(({ event, phase, host }) => (host || phase === "running") && event !== heatId)
      .filter(({ event }) => !mine.some((each) => each.event === event))
      .slice(0, EVENTS_SHOWN);
    if (shown === (shown = JSON.stringify([mine, others, races, lobbies, attempts]))) return;
    const rows = [
      ...mine.map(ownEventRow),
      ...others.map(eventRow),
      attempts > 0 && linkRow("/daily?results", t("home.attempts", { count: attempts }), []),
      races > 0 && linkRow("/tv", t("home.races", { count: races }), []),
      lobbies > 0 && linkRow("/watch", t("home.lobbies", { count: lobbies }), []),
    ].filter(Boolean);
    now.hidden = !rows.length;
    fill(now, h("h2", null, icon("eye"), t("home.now")), h("ul", { class: "list" }, rows));
  }

  trackAside("/events", signal, ({ events }) => {
    const next = nextHeat(events, me);
    const until = nextSignal();
    heat.hidden = !next;
    fill(heat, next && heatParts(next, until));
    show({ events });
  });
  trackAside("/rooms", signal, ({ rooms }) => show({ rooms }));
  trackAside(`/daily/${daily.day}/live`, signal, ({ total }) => show({ attempts: total }));
  if (identity()) trackAside("/me/events?limit=10", signal, ({ events }) => show({ own: events }));
  return { heat, now };
}
