/** A line chart, drawn at its element's own size so that its text is never stretched. */

import { useRef, useState } from "preact/hooks";

import { useLifetime } from "../state/lifetime.js";
import { classes } from "./classes.js";

const MARGIN = { left: 44, right: 14, top: 12, bottom: 24 };

type Range = [low: number, high: number];

export interface Series {
  /** A null breaks the line. */
  points: [x: number, y: number | null][];
  /** Shown in a legend. */
  label?: string;
  /** 0 to 7, as the seats'. By default it is the series' index. */
  colour?: number;
  /** Holds each value until the next. */
  stepped?: boolean;
  filled?: boolean;
}

export interface Plot {
  /** What a screen reader says. */
  label: string;
  series: Series[];
  marks?: { x: number; y: number; kind: "warning" | "danger" }[];
  xRange?: Range;
  yRange?: Range;
  /** The distances between ticks to choose from. */
  xSteps?: number[];
  ySteps?: number[];
  formatX?: (x: number) => string;
  formatY?: (y: number) => string;
  /** Where an upright line stands. */
  cursor?: number | null;
  /** Called as a pointer presses or drags. */
  onPick?: (x: number) => void;
}

const ROUND_STEPS = Array.from({ length: 13 }, (_, power) =>
  [1, 2, 5].map((digit) => digit * 10 ** power),
).flat();

/** Steps for an axis of milliseconds. */
export const TIME_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 14_400].map(
  (seconds) => seconds * 1000,
);

function ticks([low, high]: Range, most: number, steps = ROUND_STEPS) {
  const step = steps.find((size) => (high - low) / size <= most) ?? high - low;
  const first = Math.ceil(low / step);
  const length = Math.floor(high / step) - first + 1;
  return Array.from({ length }, (_, index) => (first + index) * step);
}

function extent(values: number[]): Range {
  if (!values.length) return [0, 1];
  const low = values.reduce((least, value) => Math.min(least, value));
  return [low, values.reduce((most, value) => Math.max(most, value), low + 1)];
}

/** The paths of a series' unbroken stretches, each with the x at which it starts. */
function stretches(line: Series, left: (x: number) => number, top: (y: number) => number) {
  const found: { start: number; path: string }[] = [];
  let isBroken = true;
  for (const [x, y] of line.points) {
    if (y !== null && isBroken) found.push({ start: left(x), path: `M${left(x)} ${top(y)}h0` });
    else if (y !== null)
      found.at(-1)!.path += line.stepped ? `H${left(x)}V${top(y)}` : `L${left(x)} ${top(y)}`;
    isBroken = y === null;
  }
  return found;
}

export function LineChart(plot: Plot) {
  const { series, marks = [], formatX = String, formatY = String, cursor = null, onPick } = plot;
  const canvas = useRef<HTMLDivElement>(null);
  const [[width, height], setSize] = useState([0, 0]);
  useLifetime((signal) => {
    const element = canvas.current!;
    const observer = new ResizeObserver(() => setSize([element.clientWidth, element.clientHeight]));
    observer.observe(element);
    signal.addEventListener("abort", () => observer.disconnect());
  }, []);

  const points = series.flatMap((line) => line.points);
  const xRange = plot.xRange ?? extent(points.map(([x]) => x));
  const yRange = plot.yRange ?? extent(points.flatMap(([, y]) => y ?? []));
  const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
  const xScale = (right - MARGIN.left) / (xRange[1] - xRange[0] || 1);
  const yScale = (bottom - MARGIN.top) / (yRange[1] - yRange[0] || 1);
  const left = (x: number) => MARGIN.left + (x - xRange[0]) * xScale;
  const top = (y: number) => bottom - (y - yRange[0]) * yScale;
  const pick = (event: PointerEvent) => {
    const at = event.clientX - canvas.current!.getBoundingClientRect().left;
    const x = xRange[0] + (at - MARGIN.left) / xScale;
    if (event.buttons) onPick?.(Math.min(xRange[1], Math.max(xRange[0], x)));
  };

  return (
    <div class="chart">
      <div
        ref={canvas}
        class={classes("chart-canvas", onPick && "pickable")}
        role="img"
        aria-label={plot.label}
        onPointerDown={pick}
        onPointerMove={pick}
      >
        {width > 0 && (
          <svg width={width} height={height} aria-hidden>
            {ticks(yRange, height / 36, plot.ySteps).map((y) => (
              <>
                <line class="grid" x1={MARGIN.left} x2={right} y1={top(y)} y2={top(y)} />
                <text x={MARGIN.left - 8} y={top(y) + 4} text-anchor="end">
                  {formatY(y)}
                </text>
              </>
            ))}
            {ticks(xRange, width / 80, plot.xSteps).map((x) => (
              <text x={left(x)} y={height - 6} text-anchor="middle">
                {formatX(x)}
              </text>
            ))}
            {series.map((line, index) => (
              <g class={`series-${line.colour ?? index}`}>
                {stretches(line, left, top).map(({ start, path }) => (
                  <>
                    {line.filled && <path class="area" d={`${path}V${bottom}H${start}Z`} />}
                    <path class="line" d={path} />
                  </>
                ))}
              </g>
            ))}
            {cursor !== null && (
              <line
                class="cursor"
                x1={left(cursor)}
                x2={left(cursor)}
                y1={MARGIN.top}
                y2={bottom}
              />
            )}
            {marks.map(({ x, y, kind }) => (
              <circle class={`mark ${kind}`} cx={left(x)} cy={top(y)} r={6} />
            ))}
          </svg>
        )}
      </div>
      <ul class="legend">
        {series.map(
          ({ label, colour }, index) =>
            label && (
              <li class={`series-${colour ?? index}`}>
                <bdi>{label}</bdi>
              </li>
            ),
        )}
      </ul>
    </div>
  );
}
