/** The bar at the top of every page. */

import { useState } from "preact/hooks";

import { language, t } from "../i18n/language.js";
import { obstacle } from "../net/obstacle.js";
import { outbox } from "../net/outbox.js";
import { socket } from "../net/socket.js";
import { IconButton } from "../ui/buttons.js";
import { classes } from "../ui/classes.js";
import { siteName } from "./frame.js";
import { type Visit, visit } from "./navigation.js";
import { openSettings } from "./settings-dialog.js";
import { changeSetting } from "./settings.js";

// Looking at the leaderboard must not start the day's one ranked attempt, as /daily does.
const LINKS = [
  ["daily", "/daily?results"],
  ["race", "/race"],
  ["events", "/events"],
  ["watch", "/watch"],
  ["ladder", "/ladder"],
  ["rules", "/rules"],
  ["me", "/me"],
];

const LOGO = document.querySelector<HTMLLinkElement>("link[rel=icon]")!.href;

const isTroubled = () => socket.status === "offline" || socket.status === "unavailable";

function Connection() {
  const { status } = socket;
  const count = isTroubled() && !obstacle.value ? outbox.count() : 0;
  const title = status === "online" ? t("connection.online") : "";
  return (
    <div class="connection" role="status" data-connection={status} title={title}>
      {isTroubled() && (
        <span>
          {count ? t("unsent.waiting", { count }) : t(`connection.${obstacle.value ?? status}`)}
        </span>
      )}
    </div>
  );
}

export function Header() {
  // The menu closes when its visit ends.
  const [openDuring, setOpenDuring] = useState<Visit | null>(null);
  const open = openDuring === visit.value;
  const other = language() === "en" ? "ru" : "en";
  return (
    <header class={classes("site-header", open && "open", isTroubled() && "troubled")}>
      <a class="brand" href="/" aria-label={siteName}>
        <img src={LOGO} alt="" />
        <span>
          {siteName === "cellrace" ? (
            <>
              cell<b>race</b>
            </>
          ) : (
            siteName
          )}
        </span>
      </a>
      <Connection />
      <button
        class="icon-button"
        lang={other}
        title={t(`setting.language.${other}`)}
        onClick={() => changeSetting("language", other)}
      >
        {other.toUpperCase()}
      </button>
      <IconButton icon="settings" label={t("settings")} onClick={openSettings} />
      <IconButton
        icon="menu"
        label={t("nav.menu")}
        class="menu-button"
        aria-expanded={open}
        onClick={() => setOpenDuring(open ? null : visit.value)}
      />
      <nav aria-label={t("nav.menu")}>
        {LINKS.map(([name, href]) => (
          <a href={href} aria-current={visit.value.path === `/${name}` ? "page" : undefined}>
            {t(`nav.${name}`)}
          </a>
        ))}
      </nav>
    </header>
  );
}
