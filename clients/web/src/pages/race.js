import { setTitle } from "../old/router.js";
import { t } from "../i18n/language.js";
import { recoveryOffer } from "../me/recovery.js";
import { RequestError } from "../net/errors.js";
import { fetchMe } from "../old/api.js";
import { hostForm } from "../race/host.js";
import { missedMatch, quickMatch } from "../race/match.js";
import { PACES } from "../race/offer.js";
import { enterNewRoom } from "../room/enter.js";
import { startGame } from "../room/start.js";
import { actionButton } from "../old/buttons.js";
import { fill, h, stylesheet } from "../old/dom.js";
import { icon } from "../old/icons.js";

/** @param {Me | null} me */
function matchPanel(me) {
  const rating = me?.profile.rating;
  const unused = (me?.today.state ?? "unused") === "unused";
  return h(
    "section",
    { class: "panel felt stack" },
    h(
      "div",
      { class: "spread" },
      h("h2", null, icon("bolt"), t("match.title")),
      rating
        ? h(
            "a",
            { class: "badge", href: "/ladder" },
            `${t("me.rating")} ${rating}${me.profile.provisional ? "?" : ""}`,
          )
        : null,
    ),
    h("p", { class: "muted" }, t("match.text")),
    h("a", { class: "button primary large", href: "/race?quick" }, t("match.find")),
    unused && h("a", { class: "button", href: "/race?quick=daily" }, t("match.findDaily")),
  );
}

function botPanel() {
  const bots = PACES.map((bot) =>
    actionButton({}, () => startGame({ mode: "race", bot }, { ready: true }), t(`pace.${bot}`)),
  );
  return h(
    "section",
    { class: "panel stack" },
    h("h2", null, icon("bot"), t("race.bots")),
    h("p", { class: "muted" }, t("race.botsText")),
    h("div", { class: "row paces" }, bots),
    h("a", { href: "/daily?results" }, t("race.ghosts")),
  );
}

/** @param {PageContext} context */
export default async function racePage(context) {
  const { main, query, signal } = context;
  if (query.has("ghost")) {
    const seat = query.get("seat") ?? "0";
    if (!/^[0-7]$/.test(seat)) throw new RequestError("not_found");
    return enterNewRoom(context, {
      mode: "race",
      ghost: { room: query.get("ghost"), seat: Number(seat) },
    });
  }
  const [me] = await Promise.all([fetchMe(signal), stylesheet("pages"), stylesheet("room")]);
  signal.throwIfAborted();
  const daily = query.get("quick") === "daily";
  if (query.has("missed")) return missedMatch(main, daily);
  if (query.has("quick")) return quickMatch(context, daily);
  setTitle(t("race.title"));
  const host = h(
    "section",
    { class: "panel stack" },
    h("h2", null, icon("people"), t("race.host")),
    hostForm(),
  );
  fill(
    main,
    h(
      "div",
      { class: "page" },
      h("h1", null, t("race.title")),
      h(
        "div",
        { class: "columns" },
        h("div", { class: "stack" }, matchPanel(me), botPanel(), recoveryOffer(me)),
        host,
      ),
    ),
  );
}
