/** The player's clubs, and making one. */

import { navigate, setTitle } from "../app/router.js";
import { linkRow } from "../events/lists.js";
import { explain, t } from "../i18n/language.js";
import { api, identity } from "../net/api.js";
import { track } from "../net/track.js";
import { asPlayer } from "../room/start.js";
import { fill, h, stylesheet } from "../ui/dom.js";
import { field, onSubmit } from "../ui/fields.js";

function newClubForm() {
  const name = h("input", { required: true, placeholder: t("clubs.example") });
  const problem = h("p", { class: "problem", role: "alert" });
  const button = h("button", { class: "button primary" }, t("clubs.make"));
  const form = h(
    "form",
    { class: "panel stack" },
    h("div", { class: "joined" }, field(t("clubs.name"), name), button),
    problem,
  );
  onSubmit(form, button, () =>
    asPlayer(() => api("/clubs", { method: "POST", body: { name: name.value } })).then(
      ({ club }) => navigate(`/club/${club}`),
      (error) => (problem.textContent = explain(error)),
    ),
  );
  return form;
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
      newClubForm(),
    ),
  );
}
