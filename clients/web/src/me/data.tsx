/** Downloading and deleting a player's own data. */

import { t } from "../i18n/language.js";
import { api } from "../net/api.js";
import { identity } from "../net/identity.js";
import { Button } from "../ui/buttons.js";
import { confirmed } from "../ui/dialog.js";
import { saveFile } from "../ui/download.js";
import { Icon } from "../ui/icon.js";
import { isolated } from "../ui/player.js";
import { leave } from "./devices.js";
import { RetentionNote } from "./retention.js";

async function download() {
  const text = JSON.stringify(await api("GET /me/export"), null, 2);
  saveFile("cellrace.json", new Blob([text], { type: "application/json" }));
}

async function deletePlayer(player: Identity) {
  const ask = t("me.deleteAsk", { name: isolated(player.name) });
  if (!(await confirmed(ask, t("me.deleteText"), t("me.delete")))) return;
  await api("DELETE /me", { as: player });
  await leave(player, t("me.deleted"));
}

export function DataPanel() {
  const player = identity();
  return (
    <section class="panel stack">
      <h2>
        <Icon name="download" />
        {t("me.data")}
      </h2>
      <RetentionNote />
      <a class="small" href="/about">
        {t("privacy.title")}
      </a>
      {player && (
        <div class="row">
          <Button onClick={download}>{t("me.download")}</Button>
          <Button class="risky" onClick={() => deletePlayer(player)}>
            {t("me.delete")}
          </Button>
        </div>
      )}
    </section>
  );
}
