import { openSettings, showHeader } from "./app/header.js";
import { keepOfflineCopy } from "./app/install.js";
import { routerEvents, showPage, startRouter } from "./app/router.js";
import { applySettings, settingEvents } from "./app/settings.js";
import { loadLanguage } from "./i18n/language.js";
import { startCourier } from "./table/courier.js";

applySettings();
await loadLanguage();

routerEvents.on("page", () => {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  showHeader();
});

settingEvents.on("change", async (name) => {
  if (name !== "language") return;
  const inSettings = document.querySelector("dialog[open]");
  await loadLanguage();
  void showPage();
  if (inSettings) openSettings();
});

await startRouter();
startCourier();
keepOfflineCopy();
