/** What a page sets outside itself: the tab's title, the site's header and the background. */

import { useLayoutEffect } from "preact/hooks";

export const siteName =
  document.querySelector("meta[name=application-name]")?.getAttribute("content") ?? "cellrace";

/** Name the tab while the component shows. With null, it is left to another component. */
export function useTitle(title: string | null) {
  useLayoutEffect(() => {
    if (title === null) return;
    document.title = title ? `${title} · ${siteName}` : siteName;
    return () => void (document.title = siteName);
  }, [title]);
}

/**
 * While the component shows, give `main` a class, and say how much of the site's header is wanted.
 * Call it before any hook that measures the page.
 */
export function useFrame(chrome: "page" | "table" | "none", mainClass = "") {
  useLayoutEffect(() => {
    const main = document.querySelector("main")!;
    document.body.dataset.chrome = chrome;
    main.className = mainClass;
    return () => {
      delete document.body.dataset.chrome;
      main.className = "";
    };
  }, [chrome, mainClass]);
}
