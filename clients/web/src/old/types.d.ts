interface PageContext {
  main: HTMLElement;
  params: Record<string, string>;
  query: URLSearchParams;
  signal: AbortSignal;
}
type Child = Node | string | number | null | undefined | false | Child[];
