// An experiment's curve, along which the reader can move.

/** @import { Curve } from "../protocol" */
/** @import { Attributes } from "../dom.js" */
import { brief, clamp } from "../basics.js";
import { div, dot, drawShapes, set, show, svg } from "../dom.js";
import { sizeInWords } from "./words.js";

const TOPS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 1];
const KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -99, End: 99 };

/** One scale for both rules, so that their curves can be compared. @param {Curve[]} curves */
export function topFor(curves) {
  const highest = Math.max(...curves.flatMap(({ steps }) => steps.map(({ gap }) => gap.size)));
  if (highest < 1e-5) return 0.1;
  return TOPS.find((top) => top >= 1.1 * highest) ?? Math.ceil(highest);
}

/** How far along the axis a value lies, from 0 to 1. @param {Curve} curve @param {number} value */
function shareAt({ steps, isLog }, value) {
  const scaled = isLog ? Math.log : (x) => x;
  const [first, last] = [steps[0], steps[steps.length - 1]].map((step) => scaled(step.value));
  return (scaled(value) - first) / (last - first) || 0;
}

/** The step that lies nearest to this share of the axis. @param {Curve} curve @param {number} share */
export function stepAt(curve, share) {
  const away = ({ value }) => Math.abs(shareAt(curve, value) - share);
  return curve.steps.reduce((a, b) => (away(b) < away(a) ? b : a));
}

/** @param {Curve} curve @param {number} value */
export function describeValue({ axis, isLog }, value) {
  return isLog
    ? `${axis} = ${brief(+value.toPrecision(3))}`
    : `${value} ${axis}`.replace(" %", "%");
}

export class Chart {
  size = [300, 120];
  shapes = svg("g");
  texts = svg("g");

  /**
   * @param {(share: number | undefined, isMeant: boolean) => void} onMove Hears where the reader is.
   *   A pointer that only passes over the curve is not `isMeant`, so it leaves no trace.
   */
  constructor(onMove) {
    this.node = div("cv-chart", svg("svg", { "aria-hidden": "true" }, this.shapes, this.texts));
    set(this.node, { role: "slider", tabindex: 0, "aria-label": "Position along the curve" });
    const follow = (event) => {
      const [left, right] = this.frame;
      const x = event.clientX - this.node.getBoundingClientRect().left;
      onMove((x - left) / (right - left), event.buttons > 0);
    };
    this.node.addEventListener("pointerdown", follow);
    this.node.addEventListener("pointermove", follow);
    this.node.addEventListener("pointerleave", () => onMove(undefined, false));
    this.node.addEventListener("keydown", (event) => {
      const { curve, index } = this;
      if (!curve || !(event.key in KEYS)) return;
      event.preventDefault();
      const next = clamp((index ?? -1) + KEYS[event.key], 0, curve.steps.length - 1);
      onMove(shareAt(curve, curve.steps[next].value), true);
    });
  }

  /** The left, right, top and bottom of the plot. */
  get frame() {
    return [36, this.size[0] - 10, 15, this.size[1] - 16];
  }

  /** @param {Curve | undefined} curve @param {number | undefined} index The step that the reader is at. */
  draw(curve, index, highest, status) {
    show(this.node, curve);
    this.curve = curve;
    this.index = index;
    if (!curve) return;
    const [left, right, top, bottom] = this.frame;
    const xOf = (value) => +(left + shareAt(curve, value) * (right - left)).toFixed(1);
    const yOf = (size) => +(bottom + (size / highest) * (top - bottom)).toFixed(1);
    const { steps, slope, now } = curve;
    const places = steps.map(({ value, gap }) => [xOf(value), yOf(gap.size)]);
    const marked = index ?? curve.shown;
    const [x, y] = places[marked];
    const ticks = ticksOf(curve, right - left);

    /** @type {Attributes[]} */
    const shapes = [
      { class: "cv-under", d: `M${left},${bottom}L${places.join("L")}V${bottom}z` },
      { class: "cv-axis", d: `M${left - 3},${top}H${left}V${bottom}H${right}` },
      { class: "cv-axis", d: ticks.map((value) => `M${xOf(value)},${bottom}v3`).join("") },
    ];
    /** @type {Attributes[]} */
    const texts = [
      { x: left - 5, y: top + 4, "text-anchor": "end", text: highest },
      { x: left - 5, y: bottom + 1, "text-anchor": "end", text: 0 },
      { x: left - 5, y: (top + bottom) / 2 + 3, "text-anchor": "end", text: "gap" },
      ...ticks
        .slice(0, -1)
        .map((at) => ({ x: xOf(at), y: bottom + 13, "text-anchor": "middle", text: brief(at) })),
      {
        x: right + 8,
        y: bottom + 13,
        "text-anchor": "end",
        text: describeValue(curve, ticks[ticks.length - 1]),
      },
    ];
    if (slope) {
      const [from, to] = [Math.min(highest / slope, steps[0].value), steps[steps.length - 1].value];
      const deltas = Array.from({ length: 31 }, (_, k) => from * (to / from) ** (k / 30));
      const bound = deltas.map((delta) => [xOf(delta), yOf(slope * delta)]);
      if (from > to) shapes.push({ class: "cv-bound", d: `M${bound.join("L")}` });
      if (from > to) texts.push({ x: bound[0][0] - 4, y: bound[0][1] - 5, text: "gᵣ's bound" });
    }
    shapes.push(
      { class: "cv-curve", d: `M${places.join("L")}` },
      { class: "cv-cursor", d: index === undefined ? "" : `M${x},${top}V${bottom}` },
    );
    const present = places[steps.findIndex(({ value }) => value === now)];
    if (present) {
      shapes.push({ class: "cv-now", d: dot(present, 3.5) });
      const isClear = Math.abs(present[0] - x) > 40;
      const offset = present[1] < bottom - 20 ? 14 : -7;
      if (isClear)
        texts.push({ x: present[0], y: present[1] + offset, "text-anchor": "middle", text: "now" });
    }
    shapes.push({ class: "cv-knob", d: dot([x, y], 5) });
    texts.push({
      x: clamp(x, left + 20, right - 12),
      y: y - 9,
      class: "cv-reading",
      "text-anchor": "middle",
      text: sizeInWords(steps[marked].gap),
    });
    drawShapes(this.shapes, "path", shapes);
    drawShapes(this.texts, "text", texts);
    set(this.node, {
      "data-outcome": status,
      "aria-valuemin": 0,
      "aria-valuemax": steps.length - 1,
      "aria-valuenow": marked,
      "aria-valuetext": `${describeValue(curve, steps[marked].value)}, gap ${sizeInWords(steps[marked].gap)}`,
    });
  }
}

/** The values to write under an axis of this length. The last is written with the axis' name. @param {Curve} curve */
function ticksOf(curve, length) {
  const values = curve.steps.map(({ value }) => value);
  const isRound = (value) =>
    curve.isLog ? value.toExponential().startsWith("1e") : value % 10 === 0;
  const ticks = [values[values.length - 1]];
  for (const value of values.filter(isRound).reverse()) {
    const room = (shareAt(curve, ticks[0]) - shareAt(curve, value)) * length;
    const needed = ticks.length === 1 ? 6.5 * describeValue(curve, ticks[0]).length + 14 : 42;
    if (room > needed) ticks.unshift(value);
  }
  return ticks;
}
