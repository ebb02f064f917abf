// One figure of two weapons against range, with its values under the pointer.

import * as THREE from "three";
/*! uPlot: Copyright (c) Leon Sorokin. SPDX-License-Identifier: MIT */
import uPlot from "uplot";
import { WEAPON_COLOURS } from "./colours";
import { make } from "./page";

const AXIS: uPlot.Axis = {
  stroke: "#8fa1b3",
  font: "11px system-ui, sans-serif",
  labelFont: "11px system-ui, sans-serif",
  grid: { stroke: "#2b3947", width: 1 },
  ticks: { show: false },
  gap: 3,
};
// The second weapon's line is dashed, so that it hides no equal one, and needs no colour vision.
const DASHES = [[], [7, 5]];
const FIGURE = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });
const TICK = new Intl.NumberFormat("en", { maximumSignificantDigits: 6 });

/** A value for each range that the shot reaches. A word stands where there is no number. */
export type Curve = (number | string)[];

export interface Quantity {
  title: string;
  unit: string;
  /** Whether greater values are drawn lower, as a drop is. */
  pointsDown?: boolean;
}

export function formatFigure(value: number): string {
  // Rounding keeps the drop at the zero, which is some micrometres, from filling the caption.
  return FIGURE.format(Math.round(value * 1000) / 1000 + 0);
}

export function weaponColour(index: number): string {
  return new THREE.Color(WEAPON_COLOURS[index]).getStyle();
}

/** Says why a plot has no line. */
function wordsIn(curves: (Curve | undefined)[]): string {
  const values = curves.flatMap((curve) => curve ?? []);
  return values.some((value) => typeof value === "number") ? "" : [...new Set(values)].join(", ");
}

export class RangePlot {
  readonly element = make("figure");
  private readonly readouts = WEAPON_COLOURS.map(() => make("output"));
  private readonly words = make("p");
  private readonly area = make("div", this.words);
  private readonly resizing = new ResizeObserver(() => this.fit());
  private readonly plot: uPlot;
  private curves: (Curve | undefined)[] = [];

  /** `onPoint` hears of the row that the pointer is over. */
  constructor(
    private readonly quantity: Quantity,
    onPoint: (row: number) => void,
  ) {
    const title = Object.assign(make("b", quantity.title), { title: quantity.title });
    this.element.append(make("figcaption", title, ...this.readouts), this.area);
    this.readouts.forEach((readout, index) => (readout.style.color = weaponColour(index)));
    this.plot = new uPlot(this.options(), [[], [], []], this.area);
    this.plot.over.addEventListener("pointermove", ({ offsetX }) =>
      onPoint(this.plot.posToIdx(offsetX)),
    );
    this.resizing.observe(this.area);
  }

  /** A weapon that is not picked has no curve. */
  show(ranges: number[], curves: (Curve | undefined)[]): void {
    this.curves = curves;
    this.words.textContent = wordsIn(curves);
    const lines = curves.map((curve) =>
      ranges.map((_, row) => (typeof curve?.[row] === "number" ? curve[row] : null)),
    );
    this.plot.setData([ranges, ...lines]);
  }

  /** Marks a row, and writes its values in the caption. */
  read(row: number): void {
    this.readouts.forEach((readout, index) => {
      const curve = this.curves[index];
      const value = curve ? (curve[row] ?? "out of reach") : "";
      readout.textContent =
        typeof value === "number" ? `${formatFigure(value)} ${this.quantity.unit}` : value;
    });
    const ranges = this.plot.data[0];
    this.plot.over.style.setProperty("--marked", `${(100 * row) / (ranges.length - 1)}%`);
  }

  dispose(): void {
    this.resizing.disconnect();
    this.plot.destroy();
    this.element.remove();
  }

  private fit(): void {
    const { clientWidth: width, clientHeight: height } = this.area;
    if (width > 0) this.plot.setSize({ width, height });
  }

  private options(): uPlot.Options {
    const values = (_: uPlot, ticks: number[]): string[] => ticks.map((tick) => TICK.format(tick));
    // Every axis includes 0, so that a figure that never changes is drawn as a level line.
    const range = (_: uPlot, least: number | null, most: number | null): uPlot.Range.MinMax => {
      const [low, high] = [Math.min(least ?? 0, 0), Math.max(most ?? 0, 0)];
      const margin = (high - low) * 0.08 || 1;
      return [low < 0 ? low - margin : 0, high + margin];
    };
    return {
      width: 240,
      height: 120,
      padding: [8, 16, 0, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: { x: { time: false }, y: { range, dir: this.quantity.pointsDown ? -1 : 1 } },
      axes: [
        { ...AXIS, values, size: 17, space: 44, label: "range, m", labelSize: 14 },
        { ...AXIS, values, size: 44, space: 22, label: this.quantity.unit, labelSize: 14 },
      ],
      series: [
        {},
        ...DASHES.map((dash, index) => ({
          stroke: weaponColour(index),
          width: 2,
          dash: dash.map((length) => length * devicePixelRatio),
          // A shot that ends within the first step has one value, which makes no line.
          points: {
            fill: weaponColour(index),
            show: (plot: uPlot, series: number) =>
              [...(plot.data[series] ?? [])].filter((value) => value !== null).length === 1,
          },
        })),
      ],
    };
  }
}
