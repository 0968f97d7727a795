// Local voting, g_r, on the line and in the plane.
//
// Every place within r of a point is a voter. A voter splits one vote evenly among the points in
// its reach, and the number of those points is the voter's depth. So a point collects the integral
// of 1/depth over its own ball, and its weight is its share of all that is collected.
//
// The Python code is the reference. tests/data/page-scenes.json holds this file to it.

/** @import { Norm, Point } from "../protocol" */
import { sitesOf } from "./sites.js";

/** @typedef {import("./sites.js").Site} Site */

/**
 * What each point collects. The unit is the same share of a ball for every r.
 * @param {Point[]} points @param {number} r @param {Norm} norm
 */
export function votesOf(points, r, norm) {
  const { sites, siteOf } = sitesOf(points);
  let votes;
  if (points[0].length === 1) votes = votesOnLine(sites, r);
  else if (norm === 2) votes = votesOfDiscs(sites, r);
  else votes = votesOfSquares(sites, r, norm);
  return siteOf.map((site) => votes[site]);
}

// The line

/** @param {Site[]} sites @param {number} r */
function votesOnLine(sites, r) {
  const centres = inRadii(sites, 0, r);
  const intervals = sites.map(({ count }, site) => ({ site, count, centre: centres[site] }));
  const votes = sites.map(() => 0);
  intervals.sort((a, b) => a.centre - b.centre);
  collectAlongLine(intervals, 1, votes);
  return votes;
}

/**
 * Walks along a line that holds intervals of radius 1, given from left to right, and adds what
 * each of them collects to `votes`. The line stands for a strip of the given width.
 *
 * `paid` is what a point would have collected by now if it had been in reach of every voter so
 * far. An interval collects whatever `paid` gains between its two ends.
 * @param {{site: number, count: number, centre: number}[]} intervals
 * @param {number} width @param {number[]} votes
 */
function collectAlongLine(intervals, width, votes) {
  let [place, depth, paid] = [0, 0, 0];
  let [opened, closed] = [0, 0];
  while (closed < intervals.length) {
    const nextStart = opened < intervals.length ? intervals[opened].centre - 1 : Infinity;
    const nextEnd = intervals[closed].centre + 1;
    const next = Math.min(nextStart, nextEnd);
    if (depth > 0) paid += (width * (next - place)) / depth;
    place = next;
    if (nextStart < nextEnd) {
      const { site, count } = intervals[opened++];
      votes[site] -= paid;
      depth += count;
    } else {
      const { site, count } = intervals[closed++];
      votes[site] += paid;
      depth -= count;
    }
  }
}

/**
 * The sites' coordinates along one axis, in units of r. Balls that are 3 apart do not meet, so we
 * close any wider gap to 3. That changes no vote, and a far outlier can then cost no digits.
 * @param {Site[]} sites @param {number} axis @param {number} r
 */
function inRadii(sites, axis, r) {
  const along = sites.map(({ at }) => at[axis]);
  const order = [...along.keys()].sort((a, b) => along[a] - along[b]);
  const places = along.map(() => 0);
  for (let k = 1; k < order.length; k++) {
    const [before, site] = [order[k - 1], order[k]];
    places[site] = places[before] + Math.min((along[site] - along[before]) / r, 3);
  }
  return places;
}

// Squares and diamonds

/**
 * The squares' left and right sides cut the plane into upright strips. Nothing changes across a
 * strip, so each strip is a problem on the line.
 * @param {Site[]} sites @param {number} r @param {Norm} norm
 */
function votesOfSquares(sites, r, norm) {
  const [xs, ys] = [inRadii(sites, 0, r), inRadii(sites, 1, r)];
  const squares = sites.map(({ count }, site) => {
    const [x, y] = [xs[site], ys[site]];
    // A diamond is a square that has been turned: |x| + |y| = max(|x + y|, |x − y|).
    const [across, up] = norm === 1 ? [x + y, x - y] : [x, y];
    return { site, count, left: across - 1, right: across + 1, centre: up };
  });
  squares.sort((a, b) => a.centre - b.centre);
  const sides = squares.flatMap(({ left, right }) => [left, right]).sort((a, b) => a - b);
  const votes = sites.map(() => 0);
  for (let k = 1; k < sides.length; k++) {
    const [from, to] = [sides[k - 1], sides[k]];
    const inStrip = squares.filter(({ left, right }) => left <= from && to <= right);
    collectAlongLine(inStrip, to - from, votes);
  }
  return votes;
}

// Discs
//
// By Green's theorem, the area of a region is ½∮(x dy − y dx) around its border. What a point
// collects is a sum of areas times 1/depth, and the borders of those areas are arcs of the
// circles. So we never build a region. We walk once around each circle, and add up each arc's
// ½∫(x dy − y dx) times the amount by which the point's share jumps across that arc.
//
// On a circle of radius 1 about (x, y), an arc has ∫(x dy − y dx) = Δθ + x·Δsin θ − y·Δcos θ.
// For each point we put the origin at that point itself. We also leave out the factor ½, because
// it is the same for everyone.

/** @param {Site[]} sites @param {number} r */
function votesOfDiscs(sites, r) {
  const votes = sites.map(() => 0);
  for (const circle of sites.keys()) walkAround(circle, sites, r, votes);
  return votes;
}

/**
 * Adds this circle's arcs to the votes of its own site, and of each site whose disc they lie in.
 * @param {number} circle @param {Site[]} sites @param {number} r @param {number[]} votes
 */
function walkAround(circle, sites, r, votes) {
  const { at, count } = sites[circle];
  const { crossings, covering } = crossingsOf(circle, sites, r);
  // The depth just outside the circle. Just inside, it is greater by `count`.
  let depth = covering.reduce((sum, disc) => sum + sites[disc].count, 0);
  // For a disc that holds an arc, the share jumps from 1/depth to 1/(depth + count) across it.
  // These are the running sums of that jump times Δθ, Δsin θ and Δcos θ.
  const sums = { angle: 0, sin: 0, cos: 0 };
  let last = place(-1, -0);

  /** @param {Place} next */
  function walkTo(next) {
    const jump = depth > 0 ? 1 / (depth + count) - 1 / depth : 0;
    votes[circle] += (next.angle - last.angle) / (depth + count);
    sums.angle += jump * (next.angle - last.angle);
    sums.sin += jump * (next.sin - last.sin);
    sums.cos += jump * (next.cos - last.cos);
    last = next;
  }

  /** What all the arcs so far would give to this disc, if it held every one of them. */
  function paidTo(disc) {
    const x = (at[0] - sites[disc].at[0]) / r;
    const y = (at[1] - sites[disc].at[1]) / r;
    return sums.angle + x * sums.sin - y * sums.cos;
  }

  for (const { where, disc, change } of crossings) {
    walkTo(where);
    votes[disc] -= change * paidTo(disc);
    depth += change * sites[disc].count;
  }
  walkTo(place(-1, 0));
  for (const disc of covering) votes[disc] += paidTo(disc);
}

/** A place on a circle of radius 1. @typedef {{cos: number, sin: number, angle: number}} Place */

/** The angle of (−1, −0) is −π, and that of (−1, 0) is π. @returns {Place} */
const place = (cos, sin) => ({ cos, sin, angle: Math.atan2(sin, cos) });

/**
 * A walk around the circle, from the angle −π to π, enters other discs (a `change` of 1) and
 * leaves them (−1). Returns those crossings in order, and the discs in which the walk begins.
 * @param {number} circle @param {Site[]} sites @param {number} r
 */
function crossingsOf(circle, sites, r) {
  const here = sites[circle].at;
  const crossings = [];
  const covering = [];
  for (let disc = 0; disc < sites.length; disc++) {
    const there = sites[disc].at;
    const aside = disc === circle ? 0 : halfChord(here, there, r);
    if (aside < 1e-12) continue; // Thinner lenses have no area that a number here could hold.
    // The circles cross half-way between their centres, at that distance to either side.
    const dx = there[0] - here[0];
    const dy = there[1] - here[1];
    // Math.hypot is slow. We need it only where the squares would be too small for a number.
    const squared = dx * dx + dy * dy;
    const distance = squared > 1e-290 ? Math.sqrt(squared) : Math.hypot(dx, dy);
    const ahead = distance / (2 * r);
    const x = dx / distance;
    const y = dy / distance;
    const enters = place(ahead * x + aside * y, ahead * y - aside * x);
    const leaves = place(ahead * x - aside * y, ahead * y + aside * x);
    if (enters.angle > leaves.angle) covering.push(disc);
    crossings.push({ where: enters, disc, change: 1 }, { where: leaves, disc, change: -1 });
  }
  return { crossings: inWalkingOrder(crossings), covering };
}

/**
 * Sorting plain numbers is several times as quick as sorting with a function that compares. So we
 * give each crossing a key that has its angle in the first digits and its index in the last.
 * @template {{where: Place}} Crossing @param {Crossing[]} crossings
 */
function inWalkingOrder(crossings) {
  const count = crossings.length;
  const keys = new Float64Array(count);
  for (let index = 0; index < count; index++) {
    keys[index] = Math.round((crossings[index].where.angle + Math.PI) * 1e12) * count + index;
  }
  const ordered = [];
  for (const key of keys.sort()) ordered.push(crossings[key % count]);
  return ordered;
}

/**
 * Half the distance between the two places where the circles about a and b cross, in units of r.
 * By Pythagoras its square is 1 − (distance / 2r)². It is 0 if they do not cross.
 * @param {Point} a @param {Point} b @param {number} r
 */
function halfChord(a, b, r) {
  const dx = a[0] - b[0];
  const dy = a[1] - b[1];
  let squared = 1 - (dx * dx + dy * dy) / (4 * r * r);
  if (Math.abs(squared) < 1e-6) {
    // These discs nearly touch, so the subtraction has left little but rounding errors. We do it
    // again in whole numbers, where nothing is rounded.
    const scale = 2 ** (100 - Math.round(Math.log2(r)));
    const whole = (x) => BigInt(Math.round(x * scale));
    const diameterSquared = whole(2 * r) ** 2n;
    const distanceSquared = (whole(a[0]) - whole(b[0])) ** 2n + (whole(a[1]) - whole(b[1])) ** 2n;
    squared = Number(diameterSquared - distanceSquared) / Number(diameterSquared);
  }
  return squared > 0 ? Math.sqrt(squared) : 0;
}
