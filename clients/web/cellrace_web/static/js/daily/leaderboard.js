/** A day's leaderboard and its running attempts, kept fresh. */

import { pause, poll } from "../app/timers.js";
import { t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { fill, h } from "../ui/dom.js";
import { progressBar } from "../ui/figures.js";
import { icon } from "../ui/icons.js";
import { pager } from "../ui/pager.js";
import { playerName } from "../ui/player.js";

const REFRESH_MILLISECONDS = 2000;
const PAGE = 25;

/** @param {Entry} entry @param {boolean} own @param {boolean} open whether the viewer may see the day's games */
function entryRow({ rank, player, tally, room, seat }, own, open) {
  /** @param {import("../ui/icons.js").IconName} picture @param {string} words @param {string} href */
  const link = (picture, words, href) => {
    const label = t(words, { name: player.name });
    return h(
      "a",
      { class: "icon-button", href, title: label, "aria-label": label, "data-focus": href },
      icon(picture),
    );
  };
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
    ),
    h("td", null, tally.moves),
    h("td", null, h("b", null, tally.score)),
    h(
      "td",
      { class: "entry-links" },
      open && link("play", "daily.replayOf", `/replay/${room}?seat=${seat}`),
      link("ghost", "daily.ghostOf", `/race?ghost=${room}&seat=${seat}`),
    ),
  );
}

/** Fetch and show again and again, redrawing only on a change. @template T @param {() => string} path @param {(answer: T) => void} show @param {AbortSignal} signal */
async function live(path, show, signal) {
  let shown = "";
  const refresh = async () => {
    const asked = path();
    const answer = await api(asked, { signal });
    if (asked !== path() || JSON.stringify(answer) === shown) return;
    shown = JSON.stringify(answer);
    show(answer);
  };
  await refresh();
  void pause(REFRESH_MILLISECONDS, signal).then(() => poll(REFRESH_MILLISECONDS, signal, refresh));
  return refresh;
}

/** @param {string} day @param {boolean} open @param {AbortSignal} signal */
export async function leaderboard(day, open, signal) {
  const element = h("div", { class: "stack leaderboard" });
  let offset = 0;
  /** @param {Leaderboard} board */
  const show = ({ entries, total, you }) => {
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
      h("th", null, t("stat.score")),
      h("td"),
    );
    /** @param {number} to */
    const turn = (to) => {
      offset = to;
      return refresh();
    };
    fill(
      element,
      h("table", { class: "table" }, h("thead", null, head), h("tbody", null, rows)),
      pager(offset, PAGE, total, turn),
    );
  };
  const refresh = await live(
    () => `/daily/${day}/leaderboard?offset=${offset}&limit=${PAGE}`,
    show,
    signal,
  );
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
          h("span", { class: "muted small" }, `${tally.home}/52`),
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
  await live(() => `/daily/${day}/live`, show, signal);
  return element;
}
