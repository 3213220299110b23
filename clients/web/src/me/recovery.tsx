/** The code to write down, which gives a player back when every device has lost them. */

import { useState } from "preact/hooks";

import { browserStore } from "../app/storage.js";
import { t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { RequestError } from "../net/errors.js";
import { identity } from "../net/identity.js";
import { isPrivateSite } from "../net/site.js";
import type { Me } from "../protocol/index.js";
import { useMe } from "../state/player.js";
import { Button } from "../ui/buttons.js";
import { classes } from "../ui/classes.js";
import { confirmed, Dialog, showDialog } from "../ui/dialog.js";
import { Icon } from "../ui/icon.js";
import { isolated } from "../ui/player.js";
import { copyText } from "../ui/share.js";

const GAMES_WORTH_KEEPING = 5;

/** A code is shown only once, so nothing closes this dialog but its own button. */
export function showRecoveryCode(name: string, code: string, preface?: string) {
  const draw = (close: () => void) => (
    <Dialog title={t("recovery.titleFor", { name: isolated(name) })} onClose={close} stays>
      {preface && <p>{preface}</p>}
      <p class="secret-code">
        <code>{code}</code>
      </p>
      <p class="muted">{t("recovery.terms")}</p>
      <div class="row end">
        <Button icon="copy" onClick={() => copyText(code)}>
          {t("copy")}
        </Button>
        {/* The second tap of a double tap lands on whatever has opened under the finger. */}
        <button class="button primary" onClick={(event) => event.detail > 1 || close()}>
          {t("recovery.written")}
        </button>
      </div>
    </Dialog>
  );
  return showDialog(draw, { outlivesPage: true });
}

/** The server says whether a code would be replaced, since another device may have just made one. */
async function makeCode() {
  const player = identity();
  if (!player) return;
  const make = (replace: boolean) => api("POST /me/recovery", { body: { replace }, as: player });
  const made = await make(false).catch(async (error) => {
    if (!(error instanceof RequestError && error.reason === "has_recovery_code")) throw error;
    const ask = t("recovery.replaceAsk", { name: isolated(player.name) });
    const agreed = await confirmed(ask, t("recovery.replaceText"), t("recovery.replace"));
    return agreed ? make(true) : null;
  });
  if (made) await showRecoveryCode(player.name, made.code);
}

/** Whether the player has a daily result, a rating or a few games. */
function hasRecord({ days, profile }: Me) {
  const { rating, played } = profile;
  return Object.keys(days).length > 0 || rating !== null || played >= GAMES_WORTH_KEEPING;
}

/**
 * Suggests a code to a player who has something to lose, until they make one or decline.
 * With `hasStake`, the page knows of something to lose, such as a club.
 */
export function RecoveryOffer({ hasStake = false }: { hasStake?: boolean }) {
  const [declinedBy, setDeclinedBy] = useState(() => browserStore.read("noRecovery"));
  const me = useMe().value;
  if (isPrivateSite || !me || me.has_recovery_code || !(hasStake || hasRecord(me))) return null;
  const { id } = me.profile.player;
  if (declinedBy === id) return null;
  const decline = () => {
    browserStore.write("noRecovery", id);
    setDeclinedBy(id);
  };
  return (
    <section class="panel stack recovery-offer">
      <p>{t("recovery.offer")}</p>
      <div class="row">
        <Button onClick={makeCode}>{t("recovery.make")}</Button>
        <Button class="quiet" onClick={decline}>
          {t("recovery.notNow")}
        </Button>
      </div>
    </section>
  );
}

export function RecoveryPanel({ me }: { me: Me }) {
  const hasCode = me.has_recovery_code;
  // Only the signing out of a device ends a code without making another.
  const [hadCode, setHadCode] = useState(hasCode);
  if (hasCode && !hadCode) setHadCode(true);
  const isLost = hadCode && !hasCode;
  return (
    <section class="panel stack recovery">
      <h2>
        <Icon name="check" />
        {t("recovery.title")}
      </h2>
      <p class={isLost ? "problem" : "muted"} role="status">
        {t(hasCode ? "recovery.have" : isLost ? "recovery.lost" : "recovery.offer")}
      </p>
      <Button
        class={classes((isLost || (!hasCode && hasRecord(me))) && "primary")}
        onClick={makeCode}
      >
        {t(hasCode ? "recovery.replace" : "recovery.make")}
      </Button>
    </section>
  );
}
