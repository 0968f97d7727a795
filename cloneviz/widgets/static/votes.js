// The Votes view: the voters, and the cells from which a point collects its weight.

/** @import { Cell, DrawnPoint, DrawnScene, Pane, Point } from "./protocol" */
/** @import { Attributes } from "./dom.js" */
/** @import { View } from "./view.js" */
import { distance, scrambled } from "./basics.js";
import { BAND, outline } from "./pictures.js";
import { area } from "./rules/voronoi.js";

const SPACING = 17; // Between two voters, in pixels, unless there would be more slices than this:
const MOST_SLICES = 2500;
const ROWS = 300; // Of a ball, when its cells are measured. Their areas are then good to 1e-4.
const CROWD = 40; // With more balls than this, no tip matters enough for rows of its own.
const MOST_CELLS = 10; // More than these are grouped by their depth.

/** Whether the picture shows this rule's voters truly. @param {DrawnScene} scene @param {Pane} pane */
export function hasVoters({ points }, { picture, regions }) {
  return picture === "discs" ? points[0].at.length <= 2 : Boolean(regions);
}

/** The points that the voter at this place votes for. @param {DrawnScene} scene @param {Pane} pane @param {Point} at */
function votedFor({ points, r, box }, { picture, norm }, at) {
  const place = at.slice(0, points[0]?.at.length);
  if (picture === "discs") return points.filter((point) => distance(place, point.at, norm) <= r);
  if (!box || place.some((x, axis) => x < box[0][axis] || x > box[1][axis])) return [];
  const nearest = Math.min(...points.map((point) => distance(place, point.at)));
  return points.filter((point) => distance(place, point.at) === nearest);
}

// The voters

/**
 * The voters stand still on a lattice, and each is a pie with a slice for every point that it
 * votes for. This gives one path for each point, which holds all its slices.
 * @param {View} view @param {DrawnScene} scene @param {Pane} pane @returns {Attributes[]}
 */
export function voters(view, scene, pane) {
  const isOnLine = scene.points[0].at.length === 1;
  const [radius, height] = [scene.r * view.scale, isOnLine ? 2 * BAND : view.height];
  const ball = Math.min(2 * radius, view.width) * Math.min(2 * radius, height);
  const covered = pane.picture === "discs" ? ball * scene.points.length : view.width * height;
  // The spacing does not depend on where the points are, so it stays the same during a drag.
  const spacing = Math.max(Math.min(SPACING, radius / 4.5), 8, Math.sqrt(covered / MOST_SLICES));
  const rowHeight = (spacing * Math.sqrt(3)) / 2;
  const slices = slicer(0.41 * spacing);
  const paths = scene.points.map(() => "");
  const rows = Math.floor((height / 2 - (isOnLine ? spacing / 2 : 0)) / rowHeight);
  for (let row = -rows; row <= rows; row++) {
    const y = Math.round(view.height / 2 + row * rowHeight);
    // Most balls miss a row altogether.
    const level = view.fromPixels([0, y])[1];
    const isInRow = ({ at }) => isOnLine || pane.regions || Math.abs(at[1] - level) <= scene.r;
    const inRow = { ...scene, points: scene.points.filter(isInRow) };
    for (let x = row % 2 ? spacing / 2 : 0; x < view.width; x += spacing) {
      const members = votedFor(inRow, pane, view.fromPixels([x, y]));
      // The selected point's slice always begins at the top, so it is found without its colour.
      const first = Math.max(
        members.findIndex(({ id }) => id === scene.selected),
        0,
      );
      const centre = `M${Math.round(10 * x) / 10},${y}`;
      for (const [k, { index }] of members.entries()) {
        paths[index] += `${centre}${slices(members.length).at(k - first)}`;
      }
    }
  }
  return scene.points.map(({ id, colour, index, familySize }) => ({
    d: paths[index],
    // The borders of many thin slices would wash their colour out.
    "stroke-width": Math.min(0.7, 2.1 / familySize),
    fill: colour,
    class: id === scene.selected ? "cv-voters cv-own" : "cv-voters",
  }));
}

/** Gives the paths of a pie's slices, from its centre. @param {number} radius */
export function slicer(radius) {
  const known = new Map();
  const [r, short] = [+radius.toFixed(1), (x) => +x.toFixed(1)];
  const rim = (turn) => [r * Math.sin(2 * Math.PI * turn), -r * Math.cos(2 * Math.PI * turn)];
  function slice(k, count) {
    if (count === 1) return `m0,${-r}a${r},${r} 0 1,1 0,${2 * r}a${r},${r} 0 1,1 0,${-2 * r}`;
    const [from, to] = [rim(k / count), rim((k + 1) / count)];
    return `l${from.map(short)}a${r},${r} 0 0,1 ${to.map((x, axis) => short(x - from[axis]))}z`;
  }
  /** @param {number} count @returns {string[]} */
  return (count) => {
    if (!known.has(count))
      known.set(
        count,
        Array.from({ length: count }, (_, k) => slice(k, count)),
      );
    return known.get(count);
  };
}

// The cells

/**
 * The cells that give to a point, the shallowest first. In a crowd, those of one depth are joined.
 * @param {DrawnScene} scene @param {Pane} pane @param {DrawnPoint} point @returns {Cell[]}
 */
export function cellsOf(scene, pane, point) {
  const cells = singleCells(scene, pane, point);
  if (cells.length <= MOST_CELLS) return cells;
  const depths = [...new Set(cells.map(({ depth }) => depth))];
  const groups = depths.map((depth) => cells.filter((cell) => cell.depth === depth));
  return groups.map((alike) => ({
    point,
    depth: alike[0].depth,
    members: alike.length === 1 ? alike[0].members : undefined,
    keys: alike.flatMap(({ keys }) => keys),
    area: alike.reduce((sum, cell) => sum + cell.area, 0),
  }));
}

/** What a point collects from these cells. @param {Cell[]} cells */
export const tallyOf = (cells) => cells.reduce((sum, { area, depth }) => sum + area / depth, 0);

/** The cell at a place, which may be one of those `known`. @param {DrawnScene} scene @param {Pane} pane @param {Cell[]} known */
export function cellAt(scene, pane, at, known) {
  const members = votedFor(scene, pane, at);
  if (members.length === 0) return undefined;
  const key = keyOf(members);
  const isHere = ({ keys }) => keys.includes(key);
  return known.find(isHere) ?? singleCells(scene, pane, members[0]).find(isHere);
}

/** A number that tells one set of points from any other. @param {DrawnPoint[]} members */
const keyOf = (members) => members.reduce((sum, { index }) => sum + scrambled(index + 1), 0);

/** @param {DrawnScene} scene @param {Pane} pane @param {DrawnPoint} point @returns {Cell[]} */
function singleCells(scene, pane, point) {
  if (pane.regions) {
    const members = scene.points.filter(({ at }) => distance(at, point.at) === 0);
    const corners = pane.regions[point.index];
    // On the line, a region is drawn as a band, and only its length counts.
    const thickness = point.at.length === 1 ? 2 * Math.abs(corners[0][1]) : 1;
    const size = area(corners.map(([x, y]) => [x - point.at[0], y - corners[0][1]])) / thickness;
    return [{ point, members, depth: members.length, keys: [keyOf(members)], area: size }];
  }
  /** @type {Map<number, Cell>} */
  const cells = new Map();
  sweep(scene, pane, point, ([left, bottom, right, top], key, inReach) => {
    const cell = cells.get(key) ?? { point, depth: inReach.size, keys: [key], area: 0 };
    cell.members ??= [...inReach].sort((a, b) => a.index - b.index);
    cell.area += (right - left) * (top - bottom);
    cells.set(key, cell);
  });
  return [...cells.values()].sort((a, b) => a.depth - b.depth || b.area - a.area);
}

/**
 * Cuts a point's ball into thin rows, and each row into strips that lie in one cell. A strip is
 * given as its left, bottom, right and top, measured from the point.
 * @param {DrawnScene} scene @param {Pane} pane @param {DrawnPoint} point
 * @param {(strip: number[], key: number, inReach: Set<DrawnPoint>) => void} visit
 */
function sweep({ points, r }, { norm }, point, visit) {
  const balls = points
    .filter((other) => distance(other.at, point.at, norm) < 2 * r)
    .map((owner) => {
      const [x, y = 0] = owner.at.map((value, axis) => value - point.at[axis]);
      return { owner, x, y, key: keyOf([owner]) };
    });
  const halfWidth = (up) => {
    if (norm === 2) return Math.sqrt(r * r - up * up);
    return norm === 1 ? r - Math.abs(up) : r;
  };
  // The rows are thinner where the rim is flat, and they end wherever a ball has a tip or a corner.
  const even = Array.from({ length: ROWS + 1 }, (_, k) => r * Math.cos((Math.PI * k) / ROWS));
  const tips = (balls.length > CROWD ? [] : balls)
    .flatMap(({ y }) => [-1, -0.998, 0, 0.998, 1].map((share) => y + share * r))
    .filter((y) => Math.abs(y) < r);
  const cuts = point.at.length === 1 ? [-0.5, 0.5] : [...even, ...tips].sort((a, b) => a - b);
  for (let row = 1; row < cuts.length; row++) {
    const [bottom, top] = [cuts[row - 1], cuts[row]];
    const ends = [];
    for (const ball of balls) {
      const up = (bottom + top) / 2 - ball.y;
      if (Math.abs(up) >= r) continue;
      const reach = halfWidth(up);
      ends.push({ x: ball.x - reach, ball }, { x: ball.x + reach, ball });
    }
    ends.sort((a, b) => a.x - b.x);
    const inReach = new Set();
    let [key, left] = [0, 0];
    for (const { x, ball } of ends) {
      const isStrip = (x - left) / r > 1e-12 && (top - bottom) / r > 1e-12;
      if (isStrip && inReach.has(point)) visit([left, bottom, x, top], key, inReach);
      const isLeaving = inReach.delete(ball.owner);
      if (!isLeaving) inReach.add(ball.owner);
      key += isLeaving ? -ball.key : ball.key;
      left = x;
    }
  }
}

/** The path of a cell, in pixels. @param {View} view @param {DrawnScene} scene @param {Pane} pane @param {Cell} cell */
export function shapeOf(view, scene, pane, { point, keys }) {
  if (pane.regions) return outline(view, pane.regions[point.index], point.at.length === 1);
  const [[x, y = 0], wanted] = [point.at, new Set(keys)];
  let path = "";
  sweep(scene, pane, point, ([left, bottom, right, top], key) => {
    if (!wanted.has(key)) return;
    const corners = [
      [left, bottom],
      [right, bottom],
      [right, top],
      [left, top],
    ];
    path += outline(
      view,
      corners.map(([u, v]) => [x + u, y + v]),
      point.at.length === 1,
    );
  });
  return path;
}
