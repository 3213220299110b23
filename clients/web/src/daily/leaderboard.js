/** A day's leaderboard and its running attempts, kept fresh. */

import { explain, formatClock, t } from "../i18n/language.js";
import { reportButton } from "../moderation/report.js";
import { track } from "../old/track.js";
import { fill, h } from "../old/dom.js";
import { progressBar, progressOf } from "../old/figures.js";
import { icon } from "../old/icons.js";
import { trackPages } from "../old/pager.js";
import { nameOf, playerName } from "../old/player.js";

const PAGE = 25;

/** @param {Entry} entry @param {boolean} own @param {boolean} open whether the viewer may see the day's games */
function entryRow({ rank, player, tally, room, seat, time }, own, open) {
  /** @param {import("../old/icons.js").IconName} picture @param {string} words @param {string} href */
  const link = (picture, words, href) => {
    const label = t(words, { name: nameOf(player) });
    return h(
      "a",
      { class: "icon-button", href, title: label, "aria-label": label, "data-focus": href },
      icon(picture),
    );
  };
  const clock = typeof time === "number" ? formatClock(time * 1000) : null;
  const brief = [clock, t("moves", { count: tally.moves })].filter(Boolean).join(" · ");
  const hints = t("hints", { count: tally.hints });
  return h(
    "tr",
    { class: own && "you" },
    h("td", null, h("span", { class: "rank", "data-rank": rank }, rank)),
    h(
      "td",
      { class: "name" },
      h(
        "div",
        { class: "entrant" },
        playerName(player, "human", { link: true }),
        tally.hints > 0 &&
          h(
            "span",
            { class: "muted", role: "img", title: hints, "aria-label": hints },
            icon("hint"),
          ),
        tally.status !== "won" && h("span", { class: "badge" }, `${tally.home}/52`),
      ),
      h("div", { class: "entry-brief muted" }, brief),
    ),
    h("td", null, tally.moves),
    h("td", { class: "muted" }, clock ?? "–"),
    h("td", null, h("b", null, tally.score)),
    h(
      "td",
      { class: "entry-links" },
      open && link("play", "daily.replayOf", `/replay/${room}?seat=${seat}`),
      link("ghost", "daily.ghostOf", `/race?ghost=${room}&seat=${seat}`),
      reportButton(player, { room }) ?? h("span", { class: "icon-button" }),
    ),
  );
}

/** @param {string} day @param {boolean} open @param {() => void} onEntry when the viewer's own result arrives @param {AbortSignal} signal */
export async function leaderboard(day, open, onEntry, signal) {
  /** @type {boolean | undefined} */
  let entered;
  const element = h("div", { class: "stack leaderboard" });
  /** @param {Leaderboard} board @param {Child} buttons */
  const show = ({ entries, total, you }, buttons) => {
    if (you && entered === false) onEntry();
    entered = Boolean(you);
    if (!total) return fill(element, h("p", { class: "empty" }, t("daily.empty")));
    const listed = entries.some(({ player }) => player.id === you?.player.id);
    const rows = [...entries, ...(you && !listed ? [you] : [])].map((entry) =>
      entryRow(entry, entry.player.id === you?.player.id, open),
    );
    const head = h(
      "tr",
      null,
      h("th", null, t("daily.rank")),
      h("th", { class: "name" }, t("daily.player")),
      h("th", null, t("stat.moves")),
      h("th", null, t("daily.time")),
      h("th", null, t("stat.score")),
      h("td"),
    );
    fill(
      element,
      h("table", { class: "table" }, h("thead", null, head), h("tbody", null, rows)),
      buttons,
    );
  };
  /** @param {Error} error */
  const failed = (error) =>
    fill(element, h("p", { class: "empty", role: "status" }, explain(error)));
  await trackPages(`/daily/${day}/leaderboard`, PAGE, signal, show, { failed });
  return element;
}

/** @param {string} day @param {AbortSignal} signal */
export async function runners(day, signal) {
  const element = h("section", { class: "panel stack runners" });
  /** @param {Runners} answer */
  const show = ({ runners, total }) => {
    const rows = runners.map(({ player, tally, room }) =>
      h(
        "li",
        null,
        h(
          "a",
          { class: "runner", href: `/room/${room}?watch`, "data-focus": `runner-${player.id}` },
          playerName(player),
          h("span", { class: "muted small" }, `${progressOf(tally)}%`),
          progressBar(tally),
        ),
      ),
    );
    fill(
      element,
      h(
        "div",
        { class: "spread" },
        h("h2", null, t("daily.playingNow")),
        total > 0 && h("span", { class: "badge good" }, total),
      ),
      total ? h("ul", { class: "list" }, rows) : h("p", { class: "muted" }, t("daily.nobody")),
    );
  };
  await track(
    `/daily/${day}/live`,
    signal,
    (answer) => {
      element.hidden = false;
      show(answer);
    },
    () => (element.hidden = true),
  );
  return element;
}
