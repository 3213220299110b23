/** The cards' faces, on a grid of 100 by 140. Ranks are strokes, so they look alike in every browser. */

import { rankOf } from "../rules/cards.js";
import { cardName } from "./art.js";

/** Each about 20 wide and 28 high. */
const RANK_STROKES: Record<string, string> = {
  A: "M0 28 10.5 0 21 28M4 19.5h13",
  2: "M2 7C2 2.5 5.5 0 10 0s8 3 8 7.5C18 15 2 19 2 28h16.5",
  3: "M2.5 0h15L9 11c6 0 9.5 3.5 9.5 8.5S15 28 10 28c-4 0-7-1.5-8.5-5",
  4: "M15 28V0L.5 20.5h20",
  5: "M17 0H4.5L3 13c2-2 4.5-2.8 7-2.8 5 0 8.5 3.5 8.5 8.8S15 28 10 28c-4 0-6.5-1.5-8.2-4.5",
  6: "M14.5 0C7 2 1.5 9 1.5 19.5a8.5 8.5 0 1 0 17 0 8.5 8.5 0 0 0-17 0",
  7: "M1.5 0h17L7 28",
  8: "M10 12.5A7 6.25 0 1 1 10 0a7 6.25 0 1 1 0 12.5 8.5 7.75 0 1 0 0 15.5 8.5 7.75 0 1 0 0-15.5",
  9: "M5.5 28C13 26 18.5 19 18.5 8.5a8.5 8.5 0 1 0-17 0 8.5 8.5 0 0 0 17 0",
  T: "M-.5 3.5 4 0v28M13.5 9c0-12 16-12 16 0v10c0 12-16 12-16 0Z",
  J: "M8 0h8v20c0 5-3 8-7.3 8S2 25.5 1.5 22",
  Q: "M11 0C-3 0-3 28 11 28S25 0 11 0ZM12.5 19.5 22 29",
  K: "M2.5 0v28M18 0 2.5 17M8.5 11 19.5 28",
};

/** Each about 20 across, around its centre. */
const SUIT_SHAPES: Record<string, string> = {
  C: "M-2.4-1.7A4.7 4.7 0 1 1 2.4-1.7 4.7 4.7 0 1 1 .9 4C1.1 7 2 8.7 3.8 10h-7.6C-2 8.7-1.1 7-.9 4A4.7 4.7 0 1 1-2.4-1.7Z",
  D: "M0-10.5Q3.6-4.7 8.4 0 3.6 4.7 0 10.5-3.6 4.7-8.4 0-3.6-4.7 0-10.5Z",
  H: "M0 10C-3 5.5-10 1.5-10-4.3a5.2 5.2 0 0 1 10-2 5.2 5.2 0 0 1 10 2C10 1.5 3 5.5 0 10Z",
  S: "M0-10.5C3-6 9.5-3 9.5 2.2A4.5 4.5 0 0 1 .9 4C1.1 7 2 8.7 3.8 10h-7.6C-2 8.7-1.1 7-.9 4A4.5 4.5 0 0 1-9.5 2.2C-9.5-3-3-6 0-10.5Z",
};

/** For the ranks 2 to 10: the rows of pips in the two outer files, and in the middle one. */
const PIP_ROWS = [
  [[], [0.1, 0.9]],
  [[], [0, 0.5, 1]],
  [[0.1, 0.9], []],
  [[0.05, 0.95], [0.5]],
  [[0, 0.5, 1], []],
  [[0, 0.5, 1], [0.25]],
  [
    [0, 0.5, 1],
    [0.25, 0.75],
  ],
  [[0, 1 / 3, 2 / 3, 1], [0.5]],
  [
    [0, 1 / 3, 2 / 3, 1],
    [1 / 6, 5 / 6],
  ],
];

const ROBE = "M19 132c0-17 12-25 31-25s31 8 31 25Z";
const HEAD = "M37 78h26v13a13 14 0 0 1-26 0Z";
const EYES = "M44.5 87v1.5M55.5 87v1.5";

/** Shapes from back to front, each with the class that colours it. */
const COURTS: Record<string, [string, string][]> = {
  J: [
    ["ink", ROBE],
    ["gold", "M34 78h32v17q0 5-6 5H40q-6 0-6-5Z"],
    ["paper", "m36 108 14-4 14 4-7 7-7-5-7 5Z"],
    ["skin", HEAD],
    ["gold", "M56 70c1-11 10-17 23-17-2 11-9 18-23 17Z"],
    ["ink", "M30 80c-3-11 9-16 21-16s20 7 16 16Z"],
    ["line", `${EYES}M46.5 96.5q4 2.5 7.5-1`],
  ],
  Q: [
    ["hair", "M35 76h30c7 12 3 20 9 33H26c6-13 2-21 9-33Z"],
    ["ink", ROBE],
    ["skin", "M45 101h10l5 7q-10 10-20 0Z"],
    ["skin", HEAD],
    [
      "gold",
      "m36 79-5-15q9 7 12 5l7-11 7 11q3 2 12-5l-5 15ZM50 51a3 3 0 1 0 .1 0ZM30 58a2.5 2.5 0 1 0 .1 0ZM70 58a2.5 2.5 0 1 0 .1 0Z",
    ],
    ["line", `${EYES}M46.5 96.5q3.5 3 7 0`],
  ],
  K: [
    ["ink", ROBE],
    ["gold", "m27 114 7-4.5 6 22.5h-8ZM73 114l-7-4.5-6 22.5h8Z"],
    ["skin", HEAD],
    ["hair", "M34 78h4v13l6 3 6-2 6 2 6-3V78h4v18q-2 12-16 18-14-6-16-18Z"],
    ["skin", "M45.5 98h9q-4.5 5-9 0Z"],
    ["gold", "m33 79-3-23 11 10 9-14 9 14 11-10-3 23Z"],
    ["ink", "m50 67 3.5 4.5L50 76l-3.5-4.5Z"],
    ["line", EYES],
  ],
};

function pip(suit: string, x: number, y: number, scale: number, colour = "ink") {
  return (
    <path class={colour} d={SUIT_SHAPES[suit]} transform={`translate(${x} ${y}) scale(${scale})`} />
  );
}

function middleOf(card: string, large: boolean) {
  const [rank, suit] = card;
  if (rank in COURTS) {
    return (
      <g transform={large ? undefined : "translate(12 35) scale(.76)"}>
        <rect class="tint" x={8} y={46} width={84} height={86} rx={6} />
        {COURTS[rank].map(([colour, d]) => (
          <path class={colour} d={d} />
        ))}
        {pip(suit, 50, 123.5, 0.55, "paper")}
      </g>
    );
  }
  if (!large) return pip(suit, 50, 102, 2.8);
  if (rank === "A") return [<circle class="tint" cx={50} cy={87} r={38} />, pip(suit, 50, 87, 2.4)];
  const [outer, middle] = PIP_ROWS[rankOf(card) - 2];
  const scale = outer.length > 3 ? 0.92 : outer.length > 2 ? 1.05 : 1.25;
  const file = (x: number, rows: number[]) => rows.map((row) => pip(suit, x, 57 + 63 * row, scale));
  return [file(26, outer), file(50, middle), file(74, outer)];
}

/** A small card has a bigger index and one pip; a large one has all its pips. */
export function CardFace({ card, large }: { card: string; large: boolean }) {
  const [rank, suit] = card;
  const transform = large ? "translate(11 9) scale(.8)" : "translate(10 10) scale(1.18)";
  return (
    <svg viewBox="0 0 100 140" class={`face suit-${suit}`} aria-hidden>
      <g class="rank">
        <path d={RANK_STROKES[rank]} transform={transform} />
      </g>
      <g class="corner">{large ? pip(suit, 79, 20, 1.2) : pip(suit, 74, 26, 1.85)}</g>
      {middleOf(card, large)}
    </svg>
  );
}

export function SuitMark({ suit }: { suit: string }) {
  return (
    <svg viewBox="-11 -11 22 22" aria-hidden>
      <path d={SUIT_SHAPES[suit]} />
    </svg>
  );
}

/** A card as an illustration, as wide as `--card-width`. */
export function CardPicture({ card, large = true }: { card: string; large?: boolean }) {
  return (
    <span class="card picture" role="img" aria-label={cardName(card)}>
      <CardFace card={card} large={large} />
    </span>
  );
}
