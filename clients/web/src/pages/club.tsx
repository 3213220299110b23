/** A club: its week, its events, its link and its members. */

import { useState } from "preact/hooks";

import { useTitle } from "../app/frame.js";
import type { PageProps } from "../app/navigation.js";
import { Pending } from "../app/pending.js";
import { ClubEvents } from "../clubs/events.js";
import { ClubInvitation, ClubMembers } from "../clubs/members.js";
import { ClubNameForm } from "../clubs/name-form.js";
import { ClubWeek, PastWeeks } from "../clubs/table.js";
import { t } from "../i18n/language.js";
import { RecoveryOffer } from "../me/recovery.js";
import { api } from "../net/api.js";
import { failedWith } from "../net/errors.js";
import type { Club } from "../protocol/index.js";
import { useTracked } from "../state/answers.js";
import { IconButton } from "../ui/buttons.js";
import { Dialog } from "../ui/dialog.js";
import { useNamePrompt } from "../ui/name-prompt.js";
import { Notice } from "../ui/notice.js";
import { isolated } from "../ui/player.js";

function Heading({ club: { club, name, admin } }: { club: Club }) {
  const [isRenaming, setRenaming] = useState(false);
  const close = () => setRenaming(false);
  const rename = (name: string) =>
    api("PATCH /clubs/{club}", { params: { club }, body: { name } }).then(close);
  return (
    <div class="row page-title">
      <h1>
        <bdi>{name}</bdi>
      </h1>
      {admin && (
        <IconButton icon="pencil" label={t("clubs.rename")} onClick={() => setRenaming(true)} />
      )}
      {admin && isRenaming && (
        <Dialog title={t("clubs.rename")} onClose={close}>
          <ClubNameForm initial={name} action={t("clubs.save")} onSave={rename} />
        </Dialog>
      )}
    </div>
  );
}

function ClubColumns({ club, week }: { club: Club; week?: string }) {
  // A founder's link comes first. It stays there when someone joins, so that nothing moves.
  const [wasAlone] = useState(club.size === 1);
  return (
    <div class="club-columns">
      <div class="stack">
        {wasAlone && <ClubInvitation club={club} />}
        <ClubWeek club={club} week={week} />
        <ClubEvents club={club} />
        <PastWeeks club={club.club} />
      </div>
      <div class="stack">
        {!wasAlone && <ClubInvitation club={club} />}
        <ClubMembers club={club} />
        <RecoveryOffer hasStake />
      </div>
    </div>
  );
}

export default function ClubPage({ params, query }: PageProps) {
  const tracked = useTracked("GET /clubs/{club}", { club: params.club });
  const club = tracked.value;
  const name = useNamePrompt();
  useTitle(club ? isolated(club.name) : "");
  if (failedWith(tracked.error, "not_found")) return <Notice title={t("clubs.notFound")} />;
  if (!club) return <Pending of={[tracked]} />;
  return (
    <div class="page club">
      <Heading club={club} />
      {name.prompt}
      <ClubColumns club={club} week={query.get("week") ?? undefined} />
    </div>
  );
}
