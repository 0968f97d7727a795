// The names over the points.

/** @import { DrawnScene, ScenePoint } from "./protocol" */
/** @import { Attributes } from "./dom.js" */
/** @import { View } from "./view.js" */
import { shortenApart } from "./basics.js";
import { html } from "./dom.js";

export const CROWD = 60; // With more points, dots are small, and no name may cover one.
const CLEARANCE = 13; // From a point's centre to its name, in pixels.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Patch */
/** @typedef {{height: number, widthOf: (text: string) => number}} Ruler */

/** Measures names in the font that they will have inside this element. @returns {Ruler} */
export function rulerFor(element) {
  const { fontSize, fontFamily } = getComputedStyle(element);
  const pen = /** @type {CanvasRenderingContext2D} */ (html("canvas").getContext("2d"));
  pen.font = `600 ${fontSize} ${fontFamily}`;
  const widths = new Map();
  return {
    height: Number.parseFloat(fontSize) || 13,
    widthOf(text) {
      if (!widths.has(text)) widths.set(text, pen.measureText(text).width);
      return widths.get(text);
    },
  };
}

/**
 * Each name goes on the first side of its point where it covers no other name, and if it can, no
 * other point. A name with no such side is left out, but the selected point's name goes first.
 * @param {View} view @param {DrawnScene} scene @param {Ruler} ruler
 * @param {number[]} marked The points that have a ring around them.
 * @returns {Attributes[]}
 */
export function nameTags(view, scene, marked, ruler) {
  const short = shortenApart(
    scene.points.map(({ label }) => label),
    18,
  );
  const names = new Map(scene.points.map(({ id }, k) => [id, short[k]]));
  const heaps = heapsOf(view, scene);
  const isSelected = (heap) => heap.members.some((point) => point.id === scene.selected);
  /** @type {Patch[]} */
  const taken = [];
  const tags = [];
  for (const heap of [...heaps.filter(isSelected), ...heaps.filter((x) => !isSelected(x))]) {
    const text = describeHeap(heap.members.map(({ id }) => names.get(id) ?? ""));
    const hasRing = heap.members.some(({ id }) => marked.includes(id));
    const around = grown(heap.patch, CLEARANCE + (hasRing ? 5 : 0));
    const free = sidesOf(around, ruler.widthOf(text), ruler.height, view).filter(
      (side) => !taken.some((other) => overlap(side, other)),
    );
    const coversPoint = (side) => heaps.some((other) => overlap(grown(side, 7), other.patch));
    const mayCover = scene.points.length <= CROWD || isSelected(heap);
    const side = free.find((candidate) => !coversPoint(candidate)) ?? (mayCover && free[0]);
    if (!side) continue;
    taken.push(grown(side, 2));
    tags.push({ class: "cv-name-tag", x: side.left, y: side.bottom - 0.15 * ruler.height, text });
  }
  return tags;
}

/** Points that are too close for a name each share one. @param {View} view @param {DrawnScene} scene */
function heapsOf(view, scene) {
  /** @type {{first: number[], last: number[], members: ScenePoint[], patch: Patch}[]} */
  const heaps = [];
  const withinFamily = Math.max(24, 0.55 * scene.r * view.scale);
  for (const point of scene.points) {
    const at = view.toPixels(point.at);
    const reach = (heap) => (heap.members[0].family === point.family ? withinFamily : 18);
    const [x, y] = at;
    const isWithin = (length, other) => (other[0] - x) ** 2 + (other[1] - y) ** 2 < length ** 2;
    // A point may join at either end, so that a dense row gets one name.
    const heap = heaps.find(
      (other) => isWithin(reach(other), other.first) || isWithin(18, other.last),
    );
    if (heap) {
      const { left, top, right, bottom } = heap.patch;
      heap.members.push(point);
      heap.last = at;
      heap.patch = {
        left: Math.min(left, x),
        top: Math.min(top, y),
        right: Math.max(right, x),
        bottom: Math.max(bottom, y),
      };
    } else {
      const patch = { left: x, top: y, right: x, bottom: y };
      heaps.push({ first: at, last: at, members: [point], patch });
    }
  }
  return heaps;
}

/** @param {string[]} names */
function describeHeap([first, second, ...others]) {
  if (others.length) return `${first} +${others.length + 1} more`;
  return second ? `${first}, ${second}` : first;
}

/** Room for a name above, below, right and left of a patch, as far as it is in the picture. @param {Patch} patch */
function sidesOf({ left, top, right, bottom }, width, height, view) {
  const centred = Math.max(0, Math.min((left + right - width) / 2, view.width - width));
  const level = (top + bottom - height) / 2;
  const corners = [
    [centred, top - height],
    [centred, bottom],
    [right, level],
    [left - width, level],
  ];
  return corners
    .map(([x, y]) => ({ left: x, top: y, right: x + width, bottom: y + height }))
    .filter((side) => side.left >= 0 && side.right <= view.width + 1)
    .filter((side) => side.top >= 0 && side.bottom <= view.height);
}

/** @param {Patch} patch */
function grown({ left, top, right, bottom }, by) {
  return { left: left - by, top: top - by, right: right + by, bottom: bottom + by };
}

/** @param {Patch} a @param {Patch} b */
function overlap(a, b) {
  return a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
}
