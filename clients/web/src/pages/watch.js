/** Listed races: live, about to start, and just ended. With none live, an exhibition plays. */

import { setTitle } from "../old/router.js";
import { t } from "../i18n/language.js";
import { track } from "../old/track.js";
import { Channel } from "../spectate/channel.js";
import { isLive, roomCard } from "../spectate/listing.js";
import { Screen } from "../spectate/screen.js";
import { fill, h, stylesheet } from "../old/dom.js";
import { icon } from "../old/icons.js";

/** A heading over cards, hidden while it has none. @param {string} name */
function shelf(name) {
  const cards = h("div", { class: "room-cards" });
  const element = h(
    "section",
    { class: "stack", "data-shelf": name },
    h("h2", null, t(`watch.${name}`)),
    cards,
  );
  /** The card of each room, by what it shows. @type {Map<string, HTMLElement>} */
  let known = new Map();
  /** @param {ListedRoom[]} rooms */
  const show = (rooms) => {
    element.hidden = !rooms.length;
    const keys = rooms.map((room) => JSON.stringify({ ...room, active_at: null }));
    // Building the same cards again would throw a screen reader back to the first.
    if (keys.join() === [...known.keys()].join()) return;
    known = new Map(keys.map((key, index) => [key, known.get(key) ?? roomCard(rooms[index])]));
    fill(cards, [...known.values()]);
  };
  return { element, show };
}

/** An element that plays exhibitions while it is switched on. @param {AbortSignal} signal */
function exhibitionSlot(signal) {
  const element = h("section", { class: "stand-in", "aria-label": t("tv.exhibition") });
  /** @type {AbortController | null} */
  let running = null;
  signal.addEventListener("abort", () => running?.abort());
  /** @param {boolean} on */
  const turn = (on) => {
    element.hidden = !on;
    if (on === Boolean(running)) return;
    running?.abort();
    running = on ? new AbortController() : null;
    if (!running) return fill(element);
    const screen = new Screen();
    new Channel(screen, running.signal).showExhibitions();
    fill(element, screen.element);
  };
  return { element, turn };
}

/** @param {PageContext} context */
export default async function watchPage({ main, signal }) {
  setTitle(t("watch.title"));
  await Promise.all([stylesheet("gallery"), stylesheet("spectate")]);
  signal.throwIfAborted();
  const [live, lobbies, ended] = ["live", "lobbies", "recent"].map(shelf);
  const exhibition = exhibitionSlot(signal);
  /** @param {Rooms} listing */
  const show = ({ rooms, recent }) => {
    live.show(rooms.filter(isLive));
    lobbies.show(rooms.filter(({ phase }) => phase === "lobby"));
    ended.show(recent);
    exhibition.turn(!rooms.some(isLive));
  };
  await track("/rooms", signal, show);
  fill(
    main,
    h(
      "div",
      { class: "page" },
      h(
        "div",
        { class: "spread page-title" },
        h("h1", null, t("watch.title")),
        h(
          "div",
          { class: "row" },
          h("a", { class: "button primary", href: "/tv" }, icon("tv"), t("tv.title")),
          h("a", { class: "button", href: "/race" }, icon("bolt"), t("watch.race")),
        ),
      ),
      live.element,
      lobbies.element,
      exhibition.element,
      ended.element,
      h("p", { class: "muted small" }, h("a", { href: "/import" }, t("watch.import"))),
    ),
  );
}
