/** The whole site: the header, the page for the address, and what lies over them. */

import { signal } from "@preact/signals";
import { useErrorBoundary, useLayoutEffect, useRef, useState } from "preact/hooks";

import { Summons } from "../events/summons.js";
import { t } from "../i18n/language.js";
import { identity, identityEvents, refusedIdentity } from "../net/identity.js";
import { Calls } from "../race/calls.js";
import { reconsider } from "../state/player.js";
import { closeDialogs, Dialogs } from "../ui/dialog.js";
import { Notice } from "../ui/notice.js";
import { Toasts } from "../ui/toast.js";
import { Header } from "./header.js";
import { revisit, type Visit, visit } from "./navigation.js";
import { Failure, Loading } from "./pending.js";
import { type LaterPages, routeOf } from "./routes.js";

const laterPages = signal<LaterPages | null>(null);

/** The visit under which the tab's player changed, and who they were before. */
const interrupted = signal<{ visit: Visit; before: Identity } | null>(null);

identityEvents.on("switch", (before: Identity | null) => {
  // A page that is still loading deals with a refusal itself.
  if (document.querySelector("main[aria-busy]") && refusedIdentity()) return;
  // These pages take a seat or start a game as they open, which the new player has not asked for.
  const seats = /^\/(room|deal)\//.test(location.pathname);
  const watches = /[?&](watch|overlay)\b/.test(location.search);
  if (before && seats && !watches) interrupted.value = { visit: visit.value, before };
  else revisit();
});

function PlayerChanged({ before }: { before: Identity }) {
  const now = identity();
  const gone = refusedIdentity()?.reason === "banned" ? "me.banned" : "me.signedOut";
  useLayoutEffect(closeDialogs, []);
  return (
    <Notice title={now ? t("me.switched", { name: now.name }) : t(gone, { name: before.name })}>
      <div class="row centre">
        <button class="button primary" onClick={revisit}>
          {t("me.goOn")}
        </button>
        <a class="button" href="/me">
          {t("player.mine")}
        </a>
      </div>
    </Notice>
  );
}

/** Resolves to false if the script cannot be had. */
async function fetchLaterPages() {
  try {
    laterPages.value = await import("./later-pages.js");
    return true;
  } catch {
    // After an upgrade the old script is gone, and loading the page again finds the new one.
    const isServed = (await fetch("/healthz").catch(() => null))?.ok;
    if (!isServed || visit.value.number === 0) return false;
    location.reload();
    return true;
  }
}

function Page({ path, query }: Visit) {
  const { page, params } = routeOf(path);
  const [error] = useErrorBoundary();
  const [isUnreachable, setUnreachable] = useState(false);
  useLayoutEffect(() => {
    if (typeof page === "string") void fetchLaterPages().then((found) => setUnreachable(!found));
  }, []);
  if (error) return <Failure error={error} />;
  const Shown = typeof page === "string" ? laterPages.value?.[page] : page;
  if (Shown) return <Shown params={params} query={query} />;
  if (!isUnreachable) return <Loading />;
  return (
    <Notice title={t("error.offline")}>
      <button class="button primary" onClick={() => location.reload()}>
        {t("retry")}
      </button>
    </Notice>
  );
}

function Main({ shown }: { shown: Visit }) {
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (shown.number > 0) {
      // A screen reader and the Tab key then start from the new page.
      if (!main.current!.contains(document.activeElement))
        main.current!.focus({ preventScroll: true });
      reconsider();
    }
    return closeDialogs;
  }, []);
  const change = interrupted.value;
  return (
    <main ref={main} tabIndex={-1}>
      {change?.visit === shown ? <PlayerChanged before={change.before} /> : <Page {...shown} />}
    </main>
  );
}

export function App() {
  return (
    <>
      <Header />
      <Main key={visit.value.number} shown={visit.value} />
      <Summons />
      <Calls />
      <Dialogs />
      <Toasts />
    </>
  );
}
