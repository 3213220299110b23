/**
 * The events to enter, and the form that makes one. `?challenge=ROOM&seat=N` makes a challenge,
 * `?club=ID` a club's event, and `?again=ID` one like an earlier event.
 */

import { navigate, setTitle } from "../old/router.js";
import { eventAddress } from "../events/course.js";
import { eventForm } from "../events/form.js";
import { eventRow, ownEventRow } from "../events/lists.js";
import { t } from "../i18n/language.js";
import { identity } from "../net/identity.js";
import { api } from "../old/api.js";
import { trackAside } from "../old/track.js";
import { asPlayer } from "../room/start.js";
import { fill, h, stylesheet } from "../old/dom.js";
import { icon } from "../old/icons.js";
import { namePrompt } from "../old/name-prompt.js";
import { nameOf } from "../old/player.js";

const OWN_EVENTS = 20;

/** @param {URLSearchParams} query @param {AbortSignal} signal */
async function formPanel(query, signal) {
  const [room, again] = [query.get("challenge"), query.get("again")];
  const challenge = room ? { room, seat: Number(query.get("seat")) || 0 } : undefined;
  /** @type {Partial<EventInfo>} */
  let from = again ? await api(`/events/${encodeURIComponent(again)}`, { signal }) : {};
  if (challenge) {
    /** @type {Room} */
    const { seats } = await api(`/rooms/${encodeURIComponent(challenge.room)}`, { signal });
    const { player, time } = seats[challenge.seat] ?? {};
    // The others get at least the time that the recorded game took.
    const time_limit = [600, 900, 1800, 3600].find((limit) => limit > (time ?? 0)) ?? 86_400;
    from = { title: player && t("event.form.beat", { name: nameOf(player) }), time_limit };
  }
  const club = query.get("club") ?? from.club ?? undefined;
  const name = namePrompt(undefined, signal);
  /** @param {object} terms */
  const create = async (terms) => {
    if (!(await name.save())) return;
    const body = { ...terms, club, challenge };
    navigate(eventAddress(await asPlayer(() => api("/events", { method: "POST", body }))));
  };
  const heading = t(challenge ? "event.newChallenge" : club ? "event.newForClub" : "event.new");
  const options = { from, challenge: Boolean(challenge), club: Boolean(club) };
  return h(
    "section",
    { class: "panel stack" },
    h("h2", null, icon("people"), heading),
    h("div", { class: "event-name entering" }, name.element),
    eventForm(create, t(challenge ? "event.createChallenge" : "event.create"), options),
  );
}

/** @template T @param {string} route @param {string} heading @param {(event: T) => Child} row @param {AbortSignal} signal */
function listPanel(route, heading, row, signal) {
  const element = h("section", { class: "panel stack tight", hidden: true });
  trackAside(route, signal, (/** @type {{events: T[]}} */ { events }) => {
    element.hidden = !events.length;
    fill(element, h("h2", null, heading), h("ul", { class: "list" }, events.map(row)));
  });
  return element;
}

/** @param {PageContext} context */
export default async function eventsPage({ main, query, signal }) {
  setTitle(t("nav.events"));
  const [form] = await Promise.all([
    formPanel(query, signal),
    ...["pages", "events"].map(stylesheet),
  ]);
  if (["challenge", "club", "again"].some((name) => query.has(name)))
    return fill(main, h("div", { class: "page narrow" }, h("h1", null, t("nav.events")), form));
  const how = ["link", "play", "table"].map((step) => h("li", null, t(`event.how.${step}`)));
  fill(
    main,
    h(
      "div",
      { class: "page" },
      h("h1", null, t("nav.events")),
      h(
        "div",
        { class: "event-columns" },
        form,
        h(
          "div",
          { class: "stack" },
          identity() &&
            listPanel(`/me/events?limit=${OWN_EVENTS}`, t("event.mine"), ownEventRow, signal),
          listPanel("/events", t("event.listed"), eventRow, signal),
          h(
            "section",
            { class: "panel stack" },
            h("h2", null, t("event.how")),
            h("ol", { class: "event-steps" }, how),
            h("a", { href: "/clubs" }, t("event.clubs")),
          ),
        ),
      ),
    ),
  );
}
