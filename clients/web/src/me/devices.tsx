/** A player's devices: adding one by a code that works once, and signing one out. */

import { useState } from "preact/hooks";

import { navigate } from "../app/navigation.js";
import { formatTime, t } from "../i18n/language.js";
import { linkTo } from "../net/site.js";
import { api } from "../net/api.js";
import { forgetIdentity, identity } from "../net/identity.js";
import type { Device, Me, Transfer } from "../protocol/index.js";
import { useNow } from "../state/lifetime.js";
import { Button } from "../ui/buttons.js";
import { confirmed } from "../ui/dialog.js";
import { Icon } from "../ui/icon.js";
import { isolated } from "../ui/player.js";
import { QrCode } from "../ui/qr.js";
import { LinkField } from "../ui/share.js";
import { toast } from "../ui/toast.js";

/** Forget a player whose token the server has ended at their own wish, and go home. */
export async function leave(player: Identity, farewell: string) {
  forgetIdentity(player);
  if (!identity()) await api("DELETE /cookie").catch(() => null);
  toast(farewell);
  navigate("/");
}

/** The tag tells apart two devices with the same browser. Each shows its own as "This browser". */
const deviceName = ({ label, id }: Device) => `${label ?? t("devices.unknown")} #${id.slice(0, 4)}`;

async function signOut(device: Device, isLastWayIn: boolean) {
  const player = identity();
  if (!player) return;
  const ask = t("devices.ask", { name: isolated(player.name), device: deviceName(device) });
  const text = t(isLastWayIn ? "devices.lastText" : "devices.text");
  if (!(await confirmed(ask, text, t("devices.signOut")))) return;
  await api("DELETE /me/devices/{device}", { params: { device: device.id }, as: player });
  if (device.current) await leave(player, t("devices.signedOut"));
}

function DeviceRow({ device, isLastWayIn }: { device: Device; isLastWayIn: boolean }) {
  const times = {
    added: formatTime(device.created_at),
    used: formatTime(device.used_at, { dateStyle: "medium" }),
  };
  return (
    <li>
      <span class="stack tight grow">
        <b>{deviceName(device)}</b>
        <span class="muted small">
          {device.current ? t("devices.this") : t("devices.times", times)}
        </span>
      </span>
      <Button class="small" onClick={() => signOut(device, isLastWayIn)}>
        {t("devices.signOut")}
      </Button>
    </li>
  );
}

/** A button for a transfer code, and then that code until it expires. */
function AddDevice() {
  const [transfer, setTransfer] = useState<Transfer>();
  const now = useNow(transfer ? 1000 : null);
  if (!transfer || transfer.expires_at <= now) {
    const make = async () => setTransfer(await api("POST /me/transfer"));
    return <Button onClick={make}>{t("me.makeCode")}</Button>;
  }
  // In the fragment, the code reaches no server's log and no Referer.
  const path = `/me#code=${transfer.code}`;
  const time = formatTime(transfer.expires_at, { timeStyle: "short" });
  return (
    <div class="stack adding">
      <p class="secret-code transfer-code">
        <code>{transfer.code}</code>
      </p>
      <QrCode path={path} />
      <LinkField label={t("me.link")} link={linkTo(path)} />
      <p class="muted small">{t("me.codeTerms", { time })}</p>
    </div>
  );
}

export function DevicesPanel({ me, devices }: { me: Me; devices: Device[] }) {
  const isLastWayIn = devices.length === 1 && !me.has_recovery_code;
  // The server's order follows use, and would move a button from under the finger.
  const rows = [...devices].sort(
    (one, other) =>
      Number(other.current) - Number(one.current) || one.created_at - other.created_at,
  );
  return (
    <section class="panel stack devices">
      <h2>
        <Icon name="device" />
        {t("devices.title")}
      </h2>
      <ul class="list">
        {rows.map((device) => (
          <DeviceRow key={device.id} device={device} isLastWayIn={isLastWayIn} />
        ))}
      </ul>
      <p class="muted">{t("me.deviceText")}</p>
      {/* A new device has used the code up. */}
      <AddDevice key={Math.max(...devices.map((device) => device.created_at))} />
    </section>
  );
}
