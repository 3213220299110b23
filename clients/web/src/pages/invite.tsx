/** An invitation to a club. */

import { useLayoutEffect } from "preact/hooks";

import { useTitle } from "../app/frame.js";
import { navigate, type PageProps } from "../app/navigation.js";
import { Pending } from "../app/pending.js";
import { t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { failedWith, RequestError } from "../net/errors.js";
import { asPlayer } from "../net/sign-in.js";
import { useAnswer } from "../state/answers.js";
import { Button } from "../ui/buttons.js";
import { useNamePrompt } from "../ui/name-prompt.js";
import { isolated } from "../ui/player.js";

const MOST_MEMBERS = 500;

const openClub = (club: string) => navigate(`/club/${club}`, { replace: true });

export default function InvitePage({ params: { invite } }: PageProps) {
  const answer = useAnswer("GET /invites/{invite}", { invite });
  const { name = "", size = 0, club } = answer.value ?? {};
  const naming = useNamePrompt();
  useTitle(name && isolated(name));
  useLayoutEffect(() => void (club && openClub(club)), [club]);
  if (!answer.value || club) return <Pending of={[answer]} />;

  async function join() {
    if (!(await naming.save())) return;
    try {
      openClub((await asPlayer(() => api("POST /clubs/join", { body: { invite } }))).club);
    } catch (error) {
      // The usual words for `removed` are about a race.
      throw failedWith(error, "removed") ? new RequestError("removed", "", "from_club") : error;
    }
  }

  return (
    <div class="page narrow">
      <section class="panel stack">
        <p class="muted">{t("clubs.invited")}</p>
        <h1>
          <bdi>{name}</bdi>
        </h1>
        <p>
          {t("clubs.members", { count: size })}. {t("clubs.pitch")}
        </p>
        {size < MOST_MEMBERS ? (
          <>
            {naming.prompt}
            <div class="row">
              <Button class="primary large" onClick={join}>
                {t("clubs.join")}
              </Button>
            </div>
          </>
        ) : (
          <p class="problem">{t("error.club_full")}</p>
        )}
      </section>
    </div>
  );
}
