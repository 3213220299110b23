/** What leaves an event's page: its link, its calendar file and its standings. */

import { t } from "../../i18n/language.js";
import { api } from "../../old/api.js";
import { actionButton } from "../../old/buttons.js";
import { h } from "../../old/dom.js";
import { fileLink } from "../../old/download.js";
import { icon } from "../../old/icons.js";
import { nameOf } from "../../old/player.js";
import { qrCode } from "../../old/qr.js";
import { copyText, linkField } from "../../old/share.js";
import { eventAddress, eventTitle, formatPoints, isOver } from "./course.js";
import { following } from "./redrawing.js";

const COPIED_ENTRIES = 50;

/** @param {EventInfo} event @param {string} file @param {string} words */
const eventFile = ({ event, club }, file, words) =>
  fileLink(`/api/events/${event}/${file}`, file, words, club !== null);

/** @param {import("./feed.js").EventFeed} feed @param {AbortSignal} signal */
export function invitation(feed, signal) {
  const address = eventAddress(feed.event);
  const screen = { class: "button", href: `${address}?screen`, target: "_blank" };
  const hasDate = () => {
    const { phase, pace, starts_at } = feed.event;
    return phase === "waiting" ? starts_at !== null : pace === "open";
  };
  const build = () =>
    !isOver(feed.event) && [
      h(
        "div",
        { class: "stack" },
        linkField(t(feed.event.club ? "event.linkClub" : "event.link"), location.origin + address),
        h(
          "div",
          { class: "row" },
          h("a", screen, icon("tv"), t("event.projector")),
          hasDate() && eventFile(feed.event, "calendar.ics", t("event.calendar")),
        ),
      ),
      // A crowd that comes back from its games has no use for a code each.
      (feed.event.phase === "waiting" || feed.isHost) && qrCode(address, 132),
    ];
  const state = () => [isOver(feed.event), hasDate()];
  return following(h("section", { class: "panel event-invitation" }), feed, signal, state, build);
}

/** @param {EventInfo} event */
async function standingsText(event) {
  /** @type {{total: number, entries: EventStanding[]}} */
  const { total, entries } = await api(`/events/${event.event}/standings?limit=${COPIED_ENTRIES}`);
  const lines = entries.map(({ rank, player, kind, points }) => {
    const name = kind === "bot" ? `${nameOf(player)} (${t("kind.bot")})` : nameOf(player);
    return `${rank}. ${name} — ${formatPoints(points)}`;
  });
  const more = total > entries.length ? [t("event.andMore", { more: total - entries.length })] : [];
  const heading = `${eventTitle(event)} · ${t(event.phase === "ended" ? "event.final" : "event.soFar")}`;
  return [heading, ...lines, ...more, location.origin + eventAddress(event)].join("\n");
}

/** @param {import("./feed.js").EventFeed} feed */
export function standingsButtons(feed) {
  const { event } = feed;
  const ended = event.phase === "ended";
  const copy = async () => copyText(await standingsText(feed.event));
  const again = { class: "button", href: `/events?again=${event.event}` };
  return [
    !event.cancelled && [
      actionButton(
        { class: ended ? "button primary" : "button" },
        copy,
        icon("copy"),
        t("event.copy"),
      ),
      eventFile(event, "standings.csv", "CSV"),
    ],
    ended && event.host && h("a", again, icon("again"), t("event.again")),
  ];
}
