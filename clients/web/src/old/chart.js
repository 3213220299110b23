/** A line chart, drawn at its element's own size so that its text is never stretched. */

import { fill, h, svg } from "./dom.js";

const MARGIN = { left: 44, right: 14, top: 12, bottom: 24 };

/**
 * @typedef {object} Series
 * @property {[x: number, y: number | null][]} points a null breaks the line
 * @property {string} [label] shown in a legend
 * @property {number} [colour] 0 to 7, as the seats'; by default its index
 * @property {boolean} [stepped] holds each value until the next
 * @property {boolean} [filled]
 *
 * @typedef {object} Plot
 * @property {string} label what a screen reader says
 * @property {Series[]} series
 * @property {{x: number, y: number, kind: "warning" | "danger"}[]} [marks]
 * @property {[number, number]} [xRange]
 * @property {[number, number]} [yRange]
 * @property {number[]} [xSteps] the distances between ticks to choose from
 * @property {number[]} [ySteps]
 * @property {(x: number) => string} [formatX]
 * @property {(y: number) => string} [formatY]
 * @property {(x: number) => void} [onPick] called as a pointer presses or drags
 */

const ROUND_STEPS = Array.from({ length: 13 }, (_, power) =>
  [1, 2, 5].map((digit) => digit * 10 ** power),
).flat();

/** Steps for an axis of milliseconds. */
export const TIME_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 14_400].map(
  (seconds) => seconds * 1000,
);

/** @param {[number, number]} range @param {number} most @param {number[]} steps */
function ticks([low, high], most, steps) {
  const step = steps.find((size) => (high - low) / size <= most) ?? high - low;
  const first = Math.ceil(low / step);
  return Array.from(
    { length: Math.floor(high / step) - first + 1 },
    (_, index) => (first + index) * step,
  );
}

/** @param {number[]} values @returns {[number, number]} */
function extent(values) {
  if (!values.length) return [0, 1];
  const low = values.reduce((least, value) => Math.min(least, value));
  return [low, values.reduce((most, value) => Math.max(most, value), low + 1)];
}

export class LineChart {
  #canvas = h("div", { class: "chart-canvas", role: "img" });
  #legend = h("ul", { class: "legend" });
  element = h("div", { class: "chart" }, this.#canvas, this.#legend);
  #plot;
  /** @type {number | null} */
  #cursorAt = null;
  #cursor = svg("line", { class: "cursor" });
  #toLeft = (/** @type {number} */ x) => x;
  #toX = (/** @type {number} */ left) => left;

  /** @param {Plot} plot */
  constructor(plot) {
    this.#plot = plot;
    new ResizeObserver(() => this.#draw()).observe(this.#canvas);
    /** @param {PointerEvent} event */
    const pick = (event) => {
      const left = event.clientX - this.#canvas.getBoundingClientRect().left;
      if (event.buttons) this.#plot.onPick?.(this.#toX(left));
    };
    this.#canvas.addEventListener("pointerdown", pick);
    this.#canvas.addEventListener("pointermove", pick);
    this.update(plot);
  }

  /** @param {Plot} plot */
  update(plot) {
    this.#plot = plot;
    this.#canvas.setAttribute("aria-label", plot.label);
    this.#canvas.classList.toggle("pickable", Boolean(plot.onPick));
    const keys = plot.series.map(({ label, colour }, index) =>
      label ? h("li", { class: `series-${colour ?? index}` }, h("bdi", null, label)) : null,
    );
    fill(this.#legend, keys);
    this.#draw();
  }

  /** Stand an upright line at x. @param {number | null} x */
  setCursor(x) {
    this.#cursorAt = x;
    this.#cursor.style.display = x === null ? "none" : "";
    for (const end of ["x1", "x2"]) this.#cursor.setAttribute(end, String(this.#toLeft(x ?? 0)));
  }

  #draw() {
    const { clientWidth: width, clientHeight: height } = this.#canvas;
    if (!width) return;
    const { series, marks = [], formatX = String, formatY = String, ...plot } = this.#plot;
    const points = series.flatMap((line) => line.points);
    const xRange = plot.xRange ?? extent(points.map(([x]) => x));
    const yRange = plot.yRange ?? extent(points.flatMap(([, y]) => y ?? []));
    const [right, bottom] = [width - MARGIN.right, height - MARGIN.bottom];
    const xScale = (right - MARGIN.left) / (xRange[1] - xRange[0] || 1);
    const yScale = (bottom - MARGIN.top) / (yRange[1] - yRange[0] || 1);
    const left = (/** @type {number} */ x) => MARGIN.left + (x - xRange[0]) * xScale;
    const top = (/** @type {number} */ y) => bottom - (y - yRange[0]) * yScale;
    this.#toLeft = left;
    this.#toX = (at) =>
      Math.min(xRange[1], Math.max(xRange[0], xRange[0] + (at - MARGIN.left) / xScale));

    const lines = series.map((line, index) => {
      /** @type {[number, number][][]} */
      const stretches = [[]];
      for (const [x, y] of line.points) {
        if (y === null) stretches.push([]);
        else stretches.at(-1)?.push([left(x), top(y)]);
      }
      const paths = stretches
        .filter((stretch) => stretch.length)
        .map(([start, ...rest]) => {
          const legs = rest.map(([x, y]) => (line.stepped ? `H${x}V${y}` : `L${x} ${y}`));
          const d = `M${start.join(" ")}h0${legs.join("")}`;
          const area =
            line.filled && svg("path", { class: "area", d: `${d}V${bottom}H${start[0]}Z` });
          return [area, svg("path", { class: "line", d })];
        });
      return svg("g", { class: `series-${line.colour ?? index}` }, paths);
    });
    const rows = ticks(yRange, height / 36, plot.ySteps ?? ROUND_STEPS).map((y) => [
      svg("line", { class: "grid", x1: MARGIN.left, x2: right, y1: top(y), y2: top(y) }),
      svg("text", { x: MARGIN.left - 8, y: top(y) + 4, "text-anchor": "end" }, formatY(y)),
    ]);
    const columns = ticks(xRange, width / 80, plot.xSteps ?? ROUND_STEPS).map((x) =>
      svg("text", { x: left(x), y: height - 6, "text-anchor": "middle" }, formatX(x)),
    );
    const dots = marks.map(({ x, y, kind }) =>
      svg("circle", { class: `mark ${kind}`, cx: left(x), cy: top(y), r: 6 }),
    );
    this.#cursor.setAttribute("y1", String(MARGIN.top));
    this.#cursor.setAttribute("y2", String(bottom));
    this.setCursor(this.#cursorAt);
    fill(
      this.#canvas,
      svg("svg", { width, height, "aria-hidden": true }, rows, columns, lines, this.#cursor, dots),
    );
  }
}
