/** Line icons on a 24-unit grid. */

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18Z";

const PATHS = {
  undo: "M8 5 3 10l5 5M3 10h11a5 5 0 0 1 0 10h-3",
  redo: "m16 5 5 5-5 5M21 10H10a5 5 0 0 0 0 10h3",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13ZM15.5 15.5 21 21",
  hint: "M9.5 21h5M9 17c0-3-3-4-3-8a6 6 0 0 1 12 0c0 4-3 5-3 8Z",
  flag: "M5 21V4h14l-3 4.5 3 4.5H5",
  finish: "m5 6 6 6-6 6M13 6l6 6-6 6",
  help: `${RING}M9.5 9.5a2.5 2.5 0 1 1 3.7 2.2c-.8.5-1.2 1-1.2 1.8M12 17v.1`,
  settings:
    "M4 7h9M19 7h1M4 17h1M11 17h9M16 4a3 3 0 1 0 0 6 3 3 0 0 0 0-6ZM8 14a3 3 0 1 0 0 6 3 3 0 0 0 0-6Z",
  menu: "M4 7h16M4 12h16M4 17h16",
  close: "m6 6 12 12M18 6 6 18",
  check: "m5 13 4.5 4.5L19 7",
  copy: "M9 9h11v11H9ZM5 15H4V4h11v1",
  share: "M12 15V3M8 7l4-4 4 4M5 12v8h14v-8",
  download: "M12 3v12M8 11l4 4 4-4M5 20h14",
  play: "M7 4.5v15L19 12Z",
  pause: "M8 5v14M16 5v14",
  previous: "m15 5-7 7 7 7",
  next: "m9 5 7 7-7 7",
  first: "M6 5v14M18 5l-7 7 7 7",
  last: "M18 5v14M6 5l7 7-7 7",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0ZM12 9.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5Z",
  bolt: "M13 3 5 14h6l-1 7 9-11h-6Z",
  people:
    "M9 4.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7ZM2.5 20c0-7 13-7 13 0M16 5a3.3 3.3 0 0 1 0 6M18.5 15.5c2 .8 3 2.3 3 4.5",
  cards: "M9 4h11v16H9ZM5.5 7 3 8l2.5 10",
  ghost: "M5 21V10a7 7 0 0 1 14 0v11l-3.5-2.5L12 21l-3.5-2.5ZM9.5 10v1M14.5 10v1",
  bot: "M5 8h14v11H5ZM12 8V4M9.5 13v1M14.5 13v1M2 12v3M22 12v3",
  flame: "M12 3c1 4 6 6 6 12a6 6 0 0 1-12 0c0-2 1-4 2.5-5 .5 2 1 2.5 2 3 0-4 0-7 1.5-10Z",
  trophy: "M7 4h10v6a5 5 0 0 1-10 0ZM7 6H3c0 4 2 5 4 5M17 6h4c0 4-2 5-4 5M12 15v5M8 20h8",
  clock: `${RING}M12 7v5l3 2`,
  chart: "M4 4v16h16M8 15l4-5 3 3 5-6",
  again: "M20 4v5h-5M19.5 9A8 8 0 1 0 20 13",
  enlarge: "M14 4h6v6M20 4l-6 6M10 20H4v-6M4 20l6-6",
  shrink: "M20 10h-6V4M14 10l6-6M4 14h6v6M10 14l-6 6",
  smile: `${RING}M8.5 14.5c2 2.3 5 2.3 7 0M9 9.5v.5M15 9.5v.5`,
  home: "M4 11l8-7 8 7v9h-5v-6H9v6H4Z",
  tv: "M3 7h18v12H3ZM8 3l4 4 4-4",
  pencil: "m4 20 1-4.5L16 4.5 19.5 8l-11 11ZM13.5 7l3.5 3.5",
  device: "M7 3h10v18H7ZM11 17.5h2",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden>
      <path d={PATHS[name]} />
    </svg>
  );
}
