/** The player's clubs, and making one. */

import { navigate, setTitle } from "../old/router.js";
import { nameForm } from "../clubs/name-form.js";
import { linkRow } from "../events/lists.js";
import { t } from "../i18n/language.js";
import { identity } from "../net/identity.js";
import { api } from "../old/api.js";
import { track } from "../old/track.js";
import { asPlayer } from "../room/start.js";
import { fill, h, stylesheet } from "../old/dom.js";

/** @param {string} name */
async function makeClub(name) {
  const { club } = await asPlayer(() => api("/clubs", { method: "POST", body: { name } }));
  navigate(`/club/${club}`);
}

/** @param {PageContext} context */
export default async function clubsPage({ main, signal }) {
  setTitle(t("clubs.title"));
  const list = h("ul", { class: "panel list", hidden: true });
  /** @param {{clubs: ClubSummary[]}} answer */
  const show = ({ clubs }) => {
    list.hidden = !clubs.length;
    fill(
      list,
      clubs.map(({ club, name, size }) =>
        linkRow(`/club/${club}`, name, [t("clubs.members", { count: size })]),
      ),
    );
  };
  await Promise.all([
    identity() && track("/clubs", signal, show),
    stylesheet("events"),
    stylesheet("clubs"),
  ]);
  fill(
    main,
    h(
      "div",
      { class: "page narrow clubs" },
      h(
        "div",
        { class: "stack tight page-title" },
        h("h1", null, t("clubs.title")),
        h("p", { class: "muted" }, t("clubs.lead")),
      ),
      list,
      h("section", { class: "panel" }, nameForm("", t("clubs.make"), makeClub)),
    ),
  );
}
