/** What the router gives a page. `signal` aborts when the visitor leaves it. */
interface PageContext {
  main: HTMLElement;
  params: Record<string, string>;
  query: URLSearchParams;
  signal: AbortSignal;
}

/** What h() takes as a child: text stays text, and what is null or false is left out. */
type Child = Node | string | number | null | undefined | false | Child[];

/** One language's words. An entry with plural forms is chosen by its `count`. */
type Words = Record<string, string | Partial<Record<Intl.LDMLPluralRule, string>>>;
