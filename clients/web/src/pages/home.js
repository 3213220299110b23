import { todayBanner } from "../daily/today.js";
import { livePanels } from "../events/today.js";
import { t } from "../i18n/language.js";
import { retentionNote, runningGames } from "../me/games.js";
import { api, fetchMe } from "../old/api.js";
import { difficultyField, form, numberField, variantField } from "../room/deal-form.js";
import { startGame } from "../room/start.js";
import { dealNumber } from "../rules/cards.js";
import { actionButton } from "../old/buttons.js";
import { fill, h, stylesheet } from "../old/dom.js";
import { icon } from "../old/icons.js";

function racePanel() {
  const invite = () => startGame({ mode: "race" });
  return h(
    "section",
    { class: "panel offer" },
    h("h2", null, icon("bolt"), t("race.title")),
    h("p", { class: "muted" }, t("home.raceText")),
    h(
      "div",
      { class: "fields" },
      h("a", { class: "button primary", href: "/race?quick" }, t("match.title")),
      actionButton({}, invite, t("home.raceFriend")),
    ),
    h("a", { class: "button quiet", href: "/race" }, t("home.raceOptions")),
    h("a", { class: "button quiet", href: "/events" }, t("home.event")),
  );
}

function practicePanel() {
  /** @param {Record<string, string>} values */
  const deal = ({ variant, number, difficulty }) =>
    startGame({
      mode: "solo",
      variant,
      deal: dealNumber(number) ?? undefined,
      difficulty: difficulty || undefined,
    });
  return h(
    "section",
    { class: "panel offer" },
    h("h2", null, icon("cards"), t("home.practice")),
    h("p", { class: "muted" }, t("home.practiceText")),
    form(
      deal,
      t("home.deal"),
      h(
        "div",
        { class: "fields" },
        variantField(),
        numberField({ placeholder: t("home.anyNumber") }),
        difficultyField(),
      ),
    ),
  );
}

/** @param {PageContext} context */
export default async function homePage({ main, signal }) {
  const [daily, me] = await Promise.all([
    api("/daily", { signal }),
    fetchMe(signal),
    ...["pages", "events"].map(stylesheet),
  ]);
  const { heat, now } = livePanels(daily, me, signal);
  const links = [
    ["/rules", "home.rules"],
    ["/watch", "home.watch"],
    ["/clubs", "clubs.title"],
    ["/import", "home.import"],
    ["/about", "nav.about"],
  ].map(([href, words]) => h("a", { href }, t(words)));
  fill(
    main,
    h(
      "div",
      { class: "page" },
      todayBanner(daily, me, false, signal),
      heat,
      me && runningGames(signal),
      now,
      h("div", { class: "columns" }, racePanel(), practicePanel()),
      h("footer", null, h("div", { class: "footer-links" }, links), retentionNote(signal)),
    ),
  );
  // Fetch the table while the visitor reads, so that the first click deals at once.
  Promise.all([import("../room/enter.js"), import("../room/stage.js")]).catch(() => null);
}
