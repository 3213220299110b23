import { openSettings, showHeader } from "./header.js";
import { loadLanguage } from "./i18n.js";
import { routerEvents, showPage, startRouter } from "./router.js";
import { applySettings, settingEvents } from "./settings.js";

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

startRouter();
