import { render } from "preact";

import { App } from "./app/app.js";
import { keepOfflineCopy } from "./app/install.js";
import { startNavigation } from "./app/navigation.js";
import { applySettings, settingEvents } from "./app/settings.js";
import { loadLanguage } from "./i18n/language.js";
import { socket } from "./net/socket.js";
import { settlePlayer } from "./state/player.js";
import { startCourier } from "./table/courier.js";

// These pages need the socket before their cards, so it opens while the player is being found.
if (/^\/(daily|deal|room)\b/.test(location.pathname)) socket.prepare();
applySettings();
settingEvents.on("change", (name) => name === "language" && loadLanguage());
await Promise.all([loadLanguage(), settlePlayer()]);

// The shell holds an empty header and page, so that the site's colours show while it loads.
document.body.replaceChildren();
startNavigation();
render(<App />, document.body);
startCourier();
keepOfflineCopy();
