/** Lets anyone tell the moderators of a name or a result. */

import { t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { identity } from "../net/identity.js";
import { ensureIdentity } from "../net/sign-in.js";
import { Button, IconButton } from "../ui/buttons.js";
import { Dialog, showDialog } from "../ui/dialog.js";
import { nameInText } from "../ui/player.js";
import { toast } from "../ui/toast.js";

interface Props {
  player: Player;
  /** A room in which their game has ended, so that its result can be reported too. */
  room?: string;
  kind?: SeatKind;
}

/** False for oneself, a deleted player, and the server's bots and ghosts. */
export function canReport(player: Player, kind: SeatKind = "human") {
  const isAccount = kind !== "ghost" && /^[0-9a-z]{12}$/.test(player.id);
  return isAccount && !player.deleted && player.id !== identity()?.id;
}

function ReportDialog({ player, room, close }: Props & { close: () => void }) {
  async function send(about?: string) {
    await ensureIdentity();
    await api("POST /reports", { body: { player: player.id, room: about } });
    close();
    toast(t("report.sent"));
  }
  return (
    <Dialog title={t("report.title", { name: nameInText(player) })} onClose={close}>
      <p class="muted">{t("report.text")}</p>
      <Button onClick={() => send()}>{t("report.name")}</Button>
      {room && <Button onClick={() => send(room)}>{t("report.result")}</Button>}
    </Dialog>
  );
}

/** Draws nothing for a player who cannot be reported. */
export function ReportButton({ player, room, kind }: Props) {
  if (!canReport(player, kind)) return null;
  const ask = () => showDialog((close) => <ReportDialog {...{ player, room, close }} />);
  return (
    <IconButton
      class="report-button"
      icon="flag"
      label={t("report.title", { name: player.name })}
      onClick={ask}
    />
  );
}
