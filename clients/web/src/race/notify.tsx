/** The browser's notification that someone wants to race, for a player whose tab is hidden. */

/* eslint-disable compat/compat -- Every use of `Notification` stands behind `canNotify`. */

import { useLayoutEffect } from "preact/hooks";

import { siteName } from "../app/frame.js";
import { changeSetting, setting, settingEvents } from "../app/settings.js";
import { t } from "../i18n/language.js";
import { toast } from "../ui/toast.js";

// On a busy site somebody is always searching.
const QUIET_MILLISECONDS = 60_000;
const TAG = "rival";

let shownAt = -Infinity;

/** A page that is not served over HTTPS has no `Notification`, and neither has an iPhone's Safari. */
const canNotify = "Notification" in window;

export const wantsNotifying = () =>
  setting("notify") === "on" && canNotify && Notification.permission === "granted";

settingEvents.on("change", async (name: string) => {
  if (name !== "notify" || setting("notify") === "off") return;
  if (canNotify && (await Notification.requestPermission()) === "granted") return;
  changeSetting("notify", "off");
  toast(t("notify.refused"));
});

/** Show a notification, and return the way to take it back. */
function show(body: string) {
  const options = { body, tag: TAG };
  try {
    const shown = new Notification(siteName, options);
    shown.onclick = () => window.focus();
    return () => shown.close();
  } catch {
    // Android lets only a service worker notify.
    const shown = navigator.serviceWorker.ready.then(async (worker) => {
      await worker.showNotification(siteName, options);
      return worker.getNotifications({ tag: TAG });
    });
    return () => void shown.then((all) => all.forEach((each) => each.close()));
  }
}

/** Notify of `words` for as long as they hold. What is not `urgent` comes at most once a minute. */
export function useNotification(words: string | null, urgent: boolean) {
  useLayoutEffect(() => {
    if (!words || (!urgent && Date.now() - shownAt < QUIET_MILLISECONDS)) return;
    shownAt = Date.now();
    return show(words);
  }, [words]);
}

export function NotifyChoice() {
  if (!canNotify) return null;
  return (
    <label class="check small">
      <input
        type="checkbox"
        checked={setting("notify") === "on"}
        onChange={({ currentTarget }) =>
          changeSetting("notify", currentTarget.checked ? "on" : "off")
        }
      />
      {t("notify.offer")}
    </label>
  );
}
