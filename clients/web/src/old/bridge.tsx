/** Joins components and hand-drawn views while both exist. This folder goes with the last of those. */

import { type ComponentChildren, type ComponentType, render } from "preact";
import { useRef } from "preact/hooks";

import type { PageProps } from "../app/navigation.js";
import { explain, language } from "../i18n/language.js";
import { useTask } from "../state/answers.js";
import { useLifetime } from "../state/lifetime.js";
import { Notice } from "../ui/notice.js";
import { fill, h } from "./dom.js";

/** A hand-drawn view inside a component. */
export function Old({ build }: { build: (signal: AbortSignal) => Child }) {
  const holder = useRef<HTMLDivElement>(null);
  useLifetime((signal) => fill(holder.current!, build(signal)), [language()]);
  return <div ref={holder} style={{ display: "contents" }} />;
}

/** A component inside a hand-drawn view. */
export function mount(content: ComponentChildren, signal: AbortSignal) {
  const holder = h("div", { style: { display: "contents" } });
  render(content, holder);
  signal.addEventListener("abort", () => render(null, holder));
  return holder;
}

function OldPage({ page, ...props }: PageProps & { page: (context: PageContext) => unknown }) {
  const { error } = useTask(language(), async (signal) => {
    const main = document.querySelector("main")!;
    main.setAttribute("aria-busy", "true");
    signal.addEventListener("abort", () => delete document.body.dataset.chrome);
    try {
      await page({ ...props, main, signal });
    } finally {
      main.removeAttribute("aria-busy");
    }
  });
  return error ? <Notice title={explain(error)} /> : null;
}

/** A page is a component if its module's default export is marked by a capital. */
export function AnyPage({ page, ...props }: PageProps & { page: unknown }) {
  const Page = page as ComponentType<PageProps>;
  if (/^[A-Z]/.test(Page.name)) return <Page {...props} />;
  return <OldPage page={page as () => unknown} {...props} />;
}
