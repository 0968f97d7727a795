// The Landscape view: a map of what the selected point would weigh at each place.

/** @import { Grid, Point, Scene, WeighAll } from "./protocol" */
/** @import { Attributes } from "./dom.js" */
/** @import { View } from "./view.js" */
import { clamp, distance, tidy } from "./basics.js";
import { dot } from "./dom.js";
import { BAND } from "./pictures.js";

const COARSEST = 32; // Pixels between two samples. Each refinement halves that, down to:
const FINEST = { line: 1, plane: 4 };
const PATIENCE_MS = 4000; // No refinement is begun that should take longer than this.
const MOST_BANDS = 22;
// From the hollows to the heights. The colours grow lighter all the way, so grey shows the same.
const COLOURS = [
  [52, 66, 143],
  [52, 128, 184],
  [110, 193, 192],
  [199, 232, 183],
  [255, 250, 214],
];

/** The lower and the upper corner of the map. @param {View} view @param {Scene} scene */
export function extentOf(view, { box, points }) {
  const corners = (!view.layout.isTurned && box) || [
    view.fromPixels([0, view.height]),
    view.fromPixels([view.width, 0]),
  ];
  return corners.map((corner) => corner.slice(0, Math.min(points[0].at.length, 2)));
}

/**
 * Publishes a coarse grid of weights, and then ever finer ones.
 * @param {{others: Point[], index: number, like: Point, extent: Point[], scale: number}} inputs
 *   The selected point stands at `index` among the `others`, and agrees with `like` in what is not drawn.
 * @param {WeighAll} weighAll @param {(grid: Grid) => void} publish
 */
export async function survey({ others, index, like, extent, scale }, layout, weighAll, publish) {
  const [low, high] = extent;
  const isOnLine = low.length === 1;
  let steps = low.map((x, axis) => Math.ceil(((high[axis] - x) * scale) / COARSEST));
  /** @type {Grid | undefined} */
  let coarser;
  for (let pixels = COARSEST; pixels >= FINEST[isOnLine ? "line" : "plane"]; pixels /= 2) {
    const [start, columns, rows] = [performance.now(), steps[0] + 1, (steps[1] ?? 0) + 1];
    const grid = { extent, columns, rows, values: new Float64Array(columns * rows) };
    const missing = [];
    for (const k of grid.values.keys()) {
      const [column, row] = [k % columns, Math.floor(k / columns)];
      if (!coarser || column % 2 || row % 2) missing.push(k);
      else grid.values[k] = coarser.values[(row / 2) * coarser.columns + column / 2];
    }
    const sceneAt = (k) => others.toSpliced(index, 0, layout.lift(placeOf(grid, k), like));
    while (missing.length) {
      const batch = missing.splice(0, 200);
      const found = await weighAll(batch.map(sceneAt));
      for (const [j, k] of batch.entries())
        grid.values[k] = found[j].weights?.[index] ?? Number.NaN;
    }
    publish(grid);
    if (4 * (performance.now() - start) > PATIENCE_MS) return;
    [coarser, steps] = [grid, steps.map((count) => 2 * count)];
  }
}

/** @param {Grid} grid @param {number} k */
function placeOf({ extent: [low, high], columns, rows }, k) {
  const shares = [(k % columns) / (columns - 1), Math.floor(k / columns) / (rows - 1)];
  return low.map((x, axis) => Math.min(x + shares[axis] * (high[axis] - x), high[axis]));
}

/** The weight at a place, from the samples around it. @param {Grid} grid @param {Point} at */
export function weightAt({ extent: [low, high], columns, rows, values }, at) {
  const shares = low.map((x, axis) => (at[axis] - x) / (high[axis] - x));
  if (shares.some((share) => share < 0 || share > 1)) return Number.NaN;
  const [x, y] = [shares[0] * (columns - 1), (shares[1] ?? 0) * (rows - 1)];
  const mixed = (t, valueAt) =>
    (1 - (t % 1)) * valueAt(Math.floor(t)) + (t % 1) * valueAt(Math.ceil(t));
  return mixed(y, (row) => mixed(x, (column) => values[row * columns + column]));
}

/** Round weights at equal steps, from below all these grids to above them. @param {Grid[]} grids */
export function levelsFor(grids) {
  const values = grids.flatMap((grid) => [...grid.values].filter(Number.isFinite));
  if (values.length === 0) return [];
  const [least, most] = [
    values.reduce((a, b) => Math.min(a, b)),
    values.reduce((a, b) => Math.max(a, b)),
  ];
  const rough = Math.max(most - least, Math.abs(most) / 10, 1e-6) / MOST_BANDS;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 2.5, 5].find((factor) => factor * power >= rough) ?? 10);
  const [first, last] = [least, most].map((x) => Math.floor(x / step - (x < step / 2 ? 0 : 0.01)));
  return Array.from({ length: last - first + 2 }, (_, k) => tidy((first + k) * step));
}

/** The colour of the band that begins at the k-th of these levels. @param {number[]} levels */
export function bandColour(k, levels) {
  const place = (levels.length > 2 ? k / (levels.length - 2) : 0.75) * (COLOURS.length - 1);
  const [from, to] = [COLOURS[Math.floor(place)], COLOURS[Math.ceil(place)]];
  return `rgb(${from.map((x, channel) => Math.round(x + (place % 1) * (to[channel] - x)))})`;
}

/**
 * The bands of the map, each of which lies on the one below, and the numbers on their borders.
 * @param {View} view @param {Grid} grid @param {number[]} levels @param {Point[]} others
 * @returns {{shapes: Attributes[], tags: Attributes[]}}
 */
export function contourMap(view, grid, levels, others) {
  if (grid.rows === 1) return profile(view, grid, levels);
  const taken = others.map((at) => view.toPixels(at));
  const [[left, bottom], [right, top]] = grid.extent.map((corner) => view.toPixels(corner));
  /** @param {number[]} pixels */
  const isFree = ([x, y]) =>
    Math.min(x - left, right - x) > 26 &&
    Math.min(y - top, bottom - y) > 14 &&
    y > 34 && // The colour key lies along the top.
    taken.every((other) => distance(other, [x, y]) > 44);
  /** How much the weight varies within a few pixels. @param {number[]} pixels */
  const reliefAt = ([x, y], reach) => {
    const around = [-reach, reach].flatMap((dx) => [-reach, reach].map((dy) => [x + dx, y + dy]));
    const weights = around.map((pixels) => weightAt(grid, view.fromPixels(pixels)));
    return Math.max(...weights) - Math.min(...weights);
  };
  const step = levels[1] - levels[0];
  /** @type {Attributes[][]} */
  const [shapes, tags] = [[], []];
  function label(at, k, text) {
    taken.push(at);
    const shade = k < 0.35 * levels.length ? "cv-on-dark" : "";
    const place = { x: at[0], y: at[1] + 3.5, "text-anchor": "middle" };
    tags.push({
      ...place,
      class: `cv-level ${shade}`,
      stroke: bandColour(Math.max(k, 0), levels),
      text,
    });
  }
  for (const [k, level] of levels.slice(0, -1).entries()) {
    // A plain often lies exactly on a level, and rounding must not cut it into islands.
    const rings = ringsAround(grid, k ? level + step / 100 : -Infinity).map((ring) =>
      ring.map((at) => view.toPixels(at)),
    );
    const d = rings.map((ring) => `M${ring.join("L")}z`).join("");
    shapes.push({ d, class: "cv-band", fill: bandColour(k, levels) });
    for (const ring of rings.sort((a, b) => b.length - a.length).slice(0, 2)) {
      // The contours on a cliff stand for weights that occur nowhere.
      const at = ring.find((pixels) => isFree(pixels) && reliefAt(pixels, 7) < 3.5 * step);
      if (at) label(at, k, level);
    }
  }
  // A plateau has no contours, so it gets its own number.
  for (let x = left + 40; x < right; x += 20) {
    for (let y = top + 45; y < bottom; y += 20) {
      const weight = weightAt(grid, view.fromPixels([x, y]));
      const text = weight.toFixed(3);
      const isNew = reliefAt([x, y], 12) < 1e-9 && tags.every((tag) => tag.text !== text);
      if (isNew && isFree([x, y]))
        label([x, y], Math.floor((weight - levels[0]) / step - 0.01), text);
    }
  }
  return { shapes, tags };
}

/**
 * The borders of the part of the grid that reaches a level, by marching squares. All around the
 * grid we imagine lower values, so that every border is a closed ring.
 * @param {Grid} grid @param {number} level @returns {Point[][]}
 */
function ringsAround(grid, level) {
  const { columns, rows, values } = grid;
  const width = columns + 2;
  const padded = new Float64Array(width * (rows + 2)).fill(Number.NaN);
  for (let row = 0; row < rows; row++) {
    padded.set(values.subarray(row * columns, (row + 1) * columns), (row + 1) * width + 1);
  }
  const isIn = Uint8Array.from(padded, (value) => +(value >= level));
  const placeAt = (k) => placeOf(grid, (Math.floor(k / width) - 1) * columns + (k % width) - 1);
  const edge = (a, b) => 2 * Math.min(a, b) + (Math.abs(a - b) === 1 ? 0 : 1);

  /** For each edge that the border crosses, where it does so, and which edge it crosses next. */
  const crossings = new Map();
  for (let k = 0; k < width * (rows + 1) - 1; k++) {
    if ((isIn[k] + isIn[k + 1] + isIn[k + width] + isIn[k + width + 1]) % 4 === 0) continue;
    const corner = (side) => [k, k + 1, k + width + 1, k + width][(side + 4) % 4];
    for (let side = 0; side < 4; side++) {
      const [inner, outer] = [corner(side), corner(side + 1)];
      if (!isIn[inner] || isIn[outer]) continue;
      let entry = side - 1;
      while (isIn[corner(entry)]) entry--;
      const share = (padded[inner] - level) / (padded[inner] - padded[outer]);
      const at = placeAt(inner).map((x, axis) =>
        share ? x + share * (placeAt(outer)[axis] - x) : x,
      );
      crossings.set(edge(inner, outer), { at, next: edge(corner(entry), corner(entry + 1)) });
    }
  }
  const rings = [];
  for (let current of crossings.keys()) {
    const ring = [];
    while (crossings.has(current)) {
      const { at, next } = crossings.get(current);
      crossings.delete(current);
      ring.push(at);
      current = next;
    }
    rings.push(ring);
  }
  return rings;
}

/** On the line, the landscape is seen from the side. @param {View} view @param {Grid} grid @param {number[]} levels */
function profile(view, grid, levels) {
  const [lowest, highest] = [levels[0], levels[levels.length - 1]];
  const heightOf = (weight) => heightIn(view, levels, weight);
  const ground = heightOf(lowest);
  const across = Array.from(grid.values, (_, k) => view.toPixels(placeOf(grid, k))[0]);
  const [left, right] = [across[0], across[across.length - 1]];
  const upTo = (ceiling) =>
    across
      .map((x, k) => `${x},${heightOf(clamp(grid.values[k], lowest, ceiling) || lowest)}`)
      .join("L");
  const bands = levels.slice(1).map((ceiling, k) => ({
    d: `M${left},${ground}L${upTo(ceiling)}L${right},${ground}z`,
    fill: bandColour(k, levels),
    class: "cv-layer",
  }));
  const marked = levels.filter((_, k) => k % Math.ceil(levels.length / 5) === 0);
  const rules = marked.map((level) => `M${left},${heightOf(level)}H${right}`).join("");
  return {
    shapes: [
      ...bands.reverse(),
      { d: rules, class: "cv-reach" },
      { d: `M${upTo(highest)}`, class: "cv-skyline" },
    ],
    tags: marked.map((text) => ({ x: left + 4, y: heightOf(text) - 3, class: "cv-height", text })),
  };
}

/** @param {View} view @param {number[]} levels */
function heightIn(view, levels, weight) {
  const [ground, sky] = [view.toPixels([0])[1] - BAND, 28];
  const share = (weight - levels[0]) / (levels[levels.length - 1] - levels[0]);
  return +(ground + clamp(share, 0, 1) * (sky - ground)).toFixed(1);
}

/** On the line, a stem rises from the selected point to its weight. @param {View} view @param {Point} at */
export function stem(view, levels, at, weight) {
  const [[x, y], top] = [view.toPixels(at), heightIn(view, levels, weight)];
  return at.length === 1 && Number.isFinite(top)
    ? [{ d: `M${x},${y}V${top}${dot([x, top], 4)}`, class: "cv-stem" }]
    : [];
}
