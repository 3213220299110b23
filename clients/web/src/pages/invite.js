/** An invitation to a club. */

import { navigate, setTitle } from "../old/router.js";
import { t } from "../i18n/language.js";
import { failedWith, RequestError } from "../net/errors.js";
import { api } from "../old/api.js";
import { asPlayer } from "../room/start.js";
import { actionButton } from "../old/buttons.js";
import { fill, h } from "../old/dom.js";
import { namePrompt } from "../old/name-prompt.js";

/** @param {PageContext} context */
export default async function invitePage({ main, params, signal }) {
  const { invite } = params;
  /** @type {{name: string, size: number, club: string | null}} */
  const { name, size, club } = await api(`/invites/${invite}`, { signal });
  if (club) return navigate(`/club/${club}`, { replace: true });
  setTitle(name);
  const naming = namePrompt();
  const join = async () => {
    if (!(await naming.save())) return;
    const joined = await asPlayer(() =>
      api("/clubs/join", { method: "POST", body: { invite } }),
    ).catch((error) => {
      throw failedWith(error, "removed")
        ? new RequestError("removed", error.message, "from_club")
        : error;
    });
    navigate(`/club/${joined.club}`, { replace: true });
  };
  fill(
    main,
    h(
      "div",
      { class: "page narrow" },
      h(
        "section",
        { class: "panel stack" },
        h("p", { class: "muted" }, t("clubs.invited")),
        h("h1", null, h("bdi", null, name)),
        h("p", null, `${t("clubs.members", { count: size })}. ${t("clubs.pitch")}`),
        naming.element,
        h(
          "div",
          { class: "row" },
          actionButton({ class: "button primary large" }, join, t("clubs.join")),
        ),
      ),
    ),
  );
}
