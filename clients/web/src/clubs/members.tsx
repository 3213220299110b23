/** A club's link and its members, with what an admin can do about them. */

import { useState } from "preact/hooks";

import { navigate } from "../app/navigation.js";
import { t } from "../i18n/language.js";
import { linkTo } from "../net/site.js";
import { LocalLinkNote } from "../ui/local-link.js";
import { api } from "../net/api.js";
import { identity } from "../net/identity.js";
import type { Club, Member } from "../protocol/index.js";
import { ChallengeIcon } from "../race/challenge.js";
import { Button, IconButton } from "../ui/buttons.js";
import { confirmed, Dialog } from "../ui/dialog.js";
import { isolated, nameInText, PlayerName } from "../ui/player.js";
import { QrCode } from "../ui/qr.js";
import { LinkField } from "../ui/share.js";

export function ClubInvitation({ club: { club, invite, admin, size } }: { club: Club }) {
  const [hasCode, setHasCode] = useState(false);
  const path = `/invite/${invite}`;
  const renew = async () => {
    if (await confirmed(t("clubs.renewAsk"), t("clubs.renewText"), t("clubs.renew")))
      await api("POST /clubs/{club}/invite", { params: { club } });
  };
  return (
    <section class="panel stack club-invite">
      <h2>{t(size > 1 ? "clubs.invite" : "clubs.inviteFirst")}</h2>
      <LinkField label={t("clubs.link")} link={linkTo(path)} />
      <div class="row">
        <Button class="quiet" onClick={() => setHasCode(true)}>
          {t("clubs.qr")}
        </Button>
        {admin && (
          <Button class="quiet" onClick={renew}>
            {t("clubs.renew")}
          </Button>
        )}
      </div>
      {hasCode && (
        <Dialog title={t("clubs.invite")} onClose={() => setHasCode(false)}>
          <QrCode path={path} size={260} />
          <LocalLinkNote />
        </Dialog>
      )}
    </section>
  );
}

function MemberDialog({ club, member, onClose }: { club: Club; member: Member; onClose(): void }) {
  const params = { club: club.club, player: member.id };
  const name = nameInText(member);
  const toggleAdmin = async () => {
    await api(`${member.admin ? "DELETE" : "PUT"} /clubs/{club}/admins/{player}`, { params });
    onClose();
  };
  const remove = async () => {
    onClose();
    const question = t("clubs.removeAsk", { name, club: isolated(club.name) });
    if (await confirmed(question, t("clubs.removeText"), t("clubs.remove")))
      await api("DELETE /clubs/{club}/members/{player}", { params });
  };
  return (
    <Dialog title={name} onClose={onClose}>
      <div class="row">
        <Button onClick={toggleAdmin}>
          {t(member.admin ? "clubs.unmakeAdmin" : "clubs.makeAdmin")}
        </Button>
        <Button class="danger" onClick={remove}>
          {t("clubs.remove")}
        </Button>
      </div>
    </Dialog>
  );
}

export function ClubMembers({ club }: { club: Club }) {
  const [managedId, setManagedId] = useState<string | null>(null);
  const managed = club.admin && club.members.find(({ id }) => id === managedId);
  const own = identity();
  const leave = async () => {
    if (!own) return;
    const question = t("clubs.leaveAsk", { name: isolated(own.name), club: isolated(club.name) });
    const text = t(club.size > 1 ? "clubs.leaveText" : "clubs.leaveLast");
    if (!(await confirmed(question, text, t("clubs.leave")))) return;
    const params = { club: club.club, player: own.id };
    await api("DELETE /clubs/{club}/members/{player}", { params, as: own });
    navigate("/clubs");
  };
  return (
    <section class="panel stack club-members">
      <h2>{t("clubs.members", { count: club.size })}</h2>
      <ul class="list">
        {club.members.map((member) => (
          <li key={member.id}>
            <span class="grow">
              <PlayerName player={member} link />
            </span>
            {member.admin && <span class="badge">{t("clubs.admin")}</span>}
            <ChallengeIcon player={member} />
            {club.admin && member.id !== own?.id && (
              <IconButton
                icon="pencil"
                label={t("clubs.manage", { name: nameInText(member) })}
                onClick={() => setManagedId(member.id)}
              />
            )}
          </li>
        ))}
      </ul>
      <div class="row">
        <Button class="quiet" onClick={leave}>
          {t("clubs.leave")}
        </Button>
      </div>
      {managed && <MemberDialog club={club} member={managed} onClose={() => setManagedId(null)} />}
    </section>
  );
}
