/** A live event, or the best race. `?room=ID` keeps to one series; `?overlay` drops all chrome. */

import { setTitle } from "../old/router.js";
import { eventsFirst } from "../events/on-tv.js";
import { t } from "../i18n/language.js";
import { Channel } from "../spectate/channel.js";
import { Screen } from "../spectate/screen.js";
import { fill, h, stylesheet } from "../old/dom.js";
import { icon } from "../old/icons.js";
import { copyText } from "../old/share.js";

/** @param {string | null} room */
function footer(room) {
  const series = room ? `&room=${encodeURIComponent(room)}` : "";
  const onclick = () => copyText(`${location.origin}/tv?overlay${series}`);
  return h(
    "div",
    { class: "row centre" },
    h("a", { class: "button small primary", href: "/race" }, icon("bolt"), t("watch.race")),
    h("a", { class: "button small", href: "/watch" }, icon("eye"), t("tv.allRaces")),
    h("button", { class: "button small", onclick }, icon("copy"), t("tv.copyOverlay")),
  );
}

/** @param {PageContext} context */
export default async function tvPage({ main, query, signal }) {
  setTitle(t("tv.title"));
  const overlay = query.has("overlay");
  if (overlay) document.body.dataset.chrome = "none";
  await Promise.all([stylesheet("gallery"), stylesheet("spectate")]);
  signal.throwIfAborted();
  const room = query.get("room");
  /** @param {AbortSignal} until */
  const races = async (until) => {
    const screen = new Screen();
    const channel = new Channel(screen, until);
    await (room ? channel.followSeries(room) : channel.followBest());
    return screen.element;
  };
  const picture = await (room ? races(signal) : eventsFirst(signal, races));
  fill(
    main,
    h(
      "div",
      { class: overlay ? "tv-page tv-overlay" : "tv-page" },
      h("h1", { class: "unseen" }, t("tv.title")),
      picture,
      !overlay && footer(room),
    ),
  );
}
