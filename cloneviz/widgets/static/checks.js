// What makes a scene valid. These are the rules of scenes/scene.py, so that Python will accept
// every scene that the page shows.

/** @import { Limits, Point, Scene } from "./protocol" */
import { counted, Refusal, shorten } from "./basics.js";

/** Throws a Refusal that names the first fault. @param {Scene} scene @param {Limits} limits */
export function checkScene({ points, r, box, view }, limits) {
  if (points.length === 0) throw new Refusal("A scene needs at least one point.");
  if (points.length > limits.points) {
    throw new Refusal(`This figure holds at most ${counted(limits.points, "point")}.`);
  }
  const dimension = points[0].at.length;
  if (dimension > limits.coordinates) {
    throw new Refusal(`A point here has at most ${counted(limits.coordinates, "coordinate")}.`);
  }
  checkLength(r, "r", limits);
  checkCorners(view, 2, "view", limits);
  if (box) checkCorners(box, dimension, "box", limits);

  const labels = new Set();
  for (const { label, at } of points) {
    if (!label.trim() || [...label].length > limits.labelLength) {
      throw new Refusal(`A name must have from 1 to ${limits.labelLength} characters.`);
    }
    if (labels.has(label)) {
      throw new Refusal(`Two points are named ${quoted(label)}: give each its own name.`);
    }
    labels.add(label);
    if (!isPlace(at, dimension, limits)) {
      throw new Refusal(`${quoted(label)} must have ${counted(dimension, "finite coordinate")}.`);
    }
    if (box && at.some((x, axis) => x < box[0][axis] || x > box[1][axis])) {
      throw new Refusal(`${quoted(label)} lies outside the box.`);
    }
  }
}

/** @param {unknown} length @param {string} name @param {Limits} limits */
export function checkLength(length, name, { smallest, largest }) {
  if (typeof length !== "number") {
    throw new Refusal(`${name} must be a number, not ${quoted(`${length}`)}.`);
  }
  if (!(length >= smallest && length <= largest)) {
    throw new Refusal(`${name} must be positive, from ${smallest} to ${largest}, not ${length}.`);
  }
}

/** @param {Point[]} corners */
function checkCorners(corners, dimension, name, limits) {
  const arePlaces = corners.length === 2 && corners.every((at) => isPlace(at, dimension, limits));
  if (!arePlaces || corners[0].some((low, axis) => low >= corners[1][axis])) {
    throw new Refusal(`The ${name} must have a lower corner, and then an upper one.`);
  }
}

/** @param {Limits} limits */
function isPlace(at, dimension, limits) {
  const isCoordinate = (x) => typeof x === "number" && Math.abs(x) <= limits.largest;
  return Array.isArray(at) && dimension > 0 && at.length === dimension && at.every(isCoordinate);
}

/** @param {string} text */
export const quoted = (text) => `“${shorten(text, 40)}”`;
