/** The player's clubs, and making one. */

import { useState } from "preact/hooks";

import { useTitle } from "../app/frame.js";
import { navigate } from "../app/navigation.js";
import { Pending } from "../app/pending.js";
import { ClubNameForm } from "../clubs/name-form.js";
import { LinkRow } from "../events/lists.js";
import { t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { identity } from "../net/identity.js";
import { asPlayer } from "../net/sign-in.js";
import { useTracked } from "../state/answers.js";

const MOST_CLUBS = 20;

async function makeClub(name: string) {
  const { club } = await asPlayer(() => api("POST /clubs", { body: { name } }));
  navigate(`/club/${club}`);
}

export default function ClubsPage() {
  useTitle(t("clubs.title"));
  const tracked = useTracked("GET /clubs", identity() && {});
  // A visitor becomes a player by sending the form, which must stay to show a refusal.
  const [wasPlayer] = useState(identity() !== null);
  if (wasPlayer && !tracked.value) return <Pending of={[tracked]} />;
  const clubs = tracked.value?.clubs ?? [];
  return (
    <div class="page narrow clubs">
      <div class="stack tight page-title">
        <h1>{t("clubs.title")}</h1>
        <p class="muted">{t("clubs.lead")}</p>
      </div>
      {clubs.length > 0 && (
        <ul class="panel list">
          {clubs.map(({ club, name, size }) => (
            <LinkRow
              key={club}
              href={`/club/${club}`}
              title={name}
              details={[t("clubs.members", { count: size })]}
            />
          ))}
        </ul>
      )}
      <section class="panel">
        {clubs.length < MOST_CLUBS ? (
          <ClubNameForm action={t("clubs.make")} onSave={makeClub} />
        ) : (
          <p class="muted">{t("error.too_many_clubs", { limit: MOST_CLUBS })}</p>
        )}
      </section>
    </div>
  );
}
