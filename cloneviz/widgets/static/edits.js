// The edits of a scene. Each is a pure function: it returns a new scene and leaves the old one
// as it was, which is all that Undo needs.

/** @import { Point, Scene, ScenePoint } from "./protocol" */
import { clamp, distance, GOLDEN_ANGLE } from "./basics.js";
import { meanOf, PLAIN } from "./layout.js";

const NEAR = 0.1; // How far a first near clone lands from its original, in units of r.
const ASPECT = 1.5; // The width of a fitted view over its height.

/** @template {ScenePoint} Kind @param {{points: Kind[], selected: number}} scene */
export function selectedPoint(scene) {
  return scene.points.find((point) => point.id === scene.selected) ?? scene.points[0];
}

/** @param {Scene} scene @param {number} id @returns {Scene} */
export function select(scene, id) {
  return { ...scene, selected: id };
}

/** `to` has only the coordinates that are drawn. @param {Scene} scene @param {Point} to */
export function move(scene, id, to, layout = PLAIN) {
  return changePoint(scene, id, ({ at }) => ({ at: placed(scene, layout.lift(to, at)) }));
}

/** @param {Scene} scene @param {string} label */
export function rename(scene, id, label) {
  return changePoint(scene, id, () => ({ label: label.trim() }));
}

/** @param {Scene} scene @returns {Scene} */
export function removeSelected(scene) {
  const points = scene.points.filter((point) => point.id !== scene.selected);
  return { ...scene, points, selected: points.at(-1)?.id ?? 0 };
}

/** Adds a point of a new family. @param {Scene} scene @param {Point} [at] */
export function add(scene, at, layout = PLAIN) {
  const { points, box } = scene;
  let family = 0;
  while (points.some((point) => point.family === family)) family++;
  const middle = meanOf(box ?? points.map((point) => point.at));
  const place = layout.lift(at ?? emptiestPlace(scene, layout), middle);
  return append(scene, firstUnused(scene, letters), family, placed(scene, place));
}

/** Clones the selected point, by default exactly. @param {Scene} scene @param {Point} [at] */
export function clone(scene, at) {
  const original = selectedPoint(scene);
  const founder = scene.points.find((point) => point.family === original.family) ?? original;
  const label = firstUnused(scene, (k) => cloneLabel(founder.label, k + 2));
  return append(scene, label, original.family, at ?? original.at);
}

/** Near clones are set like a sunflower's seeds, so that none hides another. @param {Scene} scene */
export function nearClones(scene, count, layout = PLAIN) {
  const { at, family } = selectedPoint(scene);
  let k = scene.points.filter((point) => point.family === family).length;
  // In many dimensions, balls must be far closer to share as much.
  const near = (NEAR * scene.r) / (layout.isTurned ? Math.sqrt(at.length) : 1);
  let crowded = scene;
  while (crowded.points.length < scene.points.length + count) {
    const [angle, reach] = [k * GOLDEN_ANGLE, near * Math.min(k++, 40) ** 0.25];
    const [x, y] = layout.project(at);
    const beside = [x + reach * Math.cos(angle), y + reach * Math.sin(angle)];
    const place = placed(scene, layout.lift(beside, at));
    const isTaken = crowded.points.some((point) => distance(point.at, place) < near / 1000);
    // In the corner of a box, there may be no free place at all.
    if (!isTaken || k > 4 * crowded.points.length) crowded = clone(crowded, place);
  }
  return crowded;
}

/** `corners` has only the coordinates that are drawn. @param {Scene} scene @param {Point[]} corners */
export function setBox(scene, corners) {
  const box = scene.box?.map((old, k) => [...corners[k], ...old.slice(corners[k].length)]);
  return { ...scene, box: box ?? null };
}

/** Fits the view to the box, or else to the balls. @param {Scene} scene @returns {Scene} */
export function fitView(scene) {
  const shown = scene.box ?? scene.points.map((point) => point.at);
  const [[left, bottom], [right, top]] = bounds(shown.map(([x, y = 0]) => [x, y]));
  const [x, y] = [(left + right) / 2, (bottom + top) / 2];
  const wanted = scene.box ? 0.04 * Math.max(right - left, top - bottom) : 1.35 * scene.r;
  // Far from the origin, a thinner margin would be lost to rounding.
  const margin = Math.max(wanted, 1e-12 * Math.abs(x), 1e-12 * Math.abs(y));
  const half = Math.max(top - bottom + 2 * margin, (right - left + 2 * margin) / ASPECT) / 2;
  return { ...scene, view: [-1, 1].map((side) => [x + side * ASPECT * half, y + side * half]) };
}

/** A box that holds the balls, and nearly fills the view. @param {Scene} scene */
export function boxAround({ points, r, view }) {
  const [low, high] = bounds(points.map((point) => point.at));
  const inset = (axis) => 0.03 * (view[1][axis] - view[0][axis]);
  return [
    low.map((x, axis) => (axis < 2 ? Math.min(x - r, view[0][axis] + inset(axis)) : x - r)),
    high.map((x, axis) => (axis < 2 ? Math.max(x + r, view[1][axis] - inset(axis)) : x + r)),
  ];
}

/** The lower and the upper corner of the smallest box that holds these. @param {Point[]} places */
export function bounds(places) {
  const along = (axis) => places.map((at) => at[axis]);
  return [
    places[0].map((_, axis) => Math.min(...along(axis))),
    places[0].map((_, axis) => Math.max(...along(axis))),
  ];
}

/**
 * @param {Scene} scene @param {number} id @param {(point: ScenePoint) => Partial<ScenePoint>} change
 * @returns {Scene}
 */
function changePoint(scene, id, change) {
  if (!scene.points.some((point) => point.id === id)) return scene;
  const points = scene.points.map((old) => (old.id === id ? { ...old, ...change(old) } : old));
  return { ...scene, points, selected: id };
}

/** @param {Scene} scene @returns {Scene} */
function append(scene, label, family, at) {
  const id = Math.max(...scene.points.map((point) => point.id)) + 1;
  return { ...scene, points: [...scene.points, { id, label, family, at }], selected: id };
}

/** The nearest place inside the box. @param {Scene} scene @param {Point} at */
function placed({ box }, at) {
  return box ? at.map((x, axis) => clamp(x, box[0][axis], box[1][axis])) : at;
}

/** Of a grid of places in the picture, the one that is furthest from any point. @param {Scene} scene */
function emptiestPlace(scene, layout) {
  const [low, high] = layout.frame(scene);
  const drawn = scene.points.map(({ at }) => layout.project(at));
  const steps = Array.from({ length: 9 }, (_, k) => 0.2 + 0.075 * k);
  const along = (axis) => steps.map((share) => low[axis] + share * (high[axis] - low[axis]));
  const places = along(0).flatMap((x) => along(1).map((y) => [x, y]));
  const room = places.map((place) => Math.min(...drawn.map((at) => distance(at, place))));
  return places[room.indexOf(Math.max(...room))];
}

/** @param {Scene} scene @param {(k: number) => string} labelNumber */
function firstUnused(scene, labelNumber) {
  const taken = new Set(scene.points.map((point) => point.label));
  let k = 0;
  while (taken.has(labelNumber(k))) k++;
  return labelNumber(k);
}

/** A, B and so on to Z, and then AA, AB. @returns {string} */
function letters(k) {
  const last = String.fromCharCode(65 + (k % 26));
  return k < 26 ? last : letters(Math.floor(k / 26) - 1) + last;
}

/** The second member of a family is "A2", or "poetry (2)". @param {string} founder */
function cloneLabel(founder, number) {
  if (/^\p{L}{1,2}$/u.test(founder)) return `${founder}${number}`;
  return `${[...founder].slice(0, 400).join("")} (${number})`;
}
