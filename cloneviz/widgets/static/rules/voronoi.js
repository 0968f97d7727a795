// The Voronoi rule: every place in a box gives its whole vote to the nearest point.
//
// The Python code is the reference. tests/data/page-scenes.json holds this file to it.

/** @import { Point } from "../protocol" */
import { shares, sitesOf } from "./sites.js";

/**
 * Each point's weight, and the corners of its region. Exact clones split their region's votes.
 * @param {Point[]} points @param {Point[]} box @returns {{weights: number[], regions: Point[][]}}
 */
export function voronoi(points, box) {
  if (points[0].length === 1) {
    // We give the line a little height, so that its regions can be drawn. No share changes.
    const [[left], [right]] = box;
    const height = (right - left) / 20;
    const band = [
      [left, -height],
      [right, height],
    ];
    const inBand = points.map(([x]) => [x, 0]);
    return voronoi(inBand, band);
  }
  const { sites, siteOf } = sitesOf(points);
  const places = sites.map(({ at }) => at);
  const regions = places.map((place) => regionAround(place, places, box));
  const inScene = (site) =>
    regions[site].map(([x, y]) => [x + places[site][0], y + places[site][1]]);
  return {
    weights: shares(siteOf.map((site) => area(regions[site]) / sites[site].count)),
    regions: siteOf.map(inScene),
  };
}

/**
 * Starts from the whole box, and cuts off the part that is nearer to each rival in turn. The
 * corners are measured from the site, which keeps all their digits even for near clones.
 * @param {Point} site @param {Point[]} rivals @param {Point[]} box
 */
function regionAround([x, y], rivals, [[left, bottom], [right, top]]) {
  let region = [
    [left - x, bottom - y],
    [right - x, bottom - y],
    [right - x, top - y],
    [left - x, top - y],
  ];
  let reach = Infinity; // How far the region's furthest corner is.
  for (const rival of rivals) {
    const dx = rival[0] - x;
    const dy = rival[1] - y;
    if (Math.abs(dx) > 2 * reach || Math.abs(dy) > 2 * reach) continue;
    const distance = Math.hypot(dx, dy);
    const rest = distance > 0 ? cut(region, [dx / distance, dy / distance], distance / 2) : region;
    if (rest !== region)
      reach = Math.max(...rest.map((corner) => Math.hypot(corner[0], corner[1])));
    region = rest;
  }
  return region;
}

/**
 * The part of a convex polygon that lies no further than `limit` in a direction.
 * @param {Point[]} polygon @param {Point} direction @param {number} limit
 */
function cut(polygon, direction, limit) {
  const beyond = (corner) => corner[0] * direction[0] + corner[1] * direction[1] - limit;
  if (polygon.every((corner) => beyond(corner) <= 0)) return polygon;
  const kept = [];
  for (const [from, to] of edges(polygon)) {
    const [start, end] = [beyond(from), beyond(to)];
    if (start <= 0) kept.push(from);
    if (Math.sign(start) * Math.sign(end) < 0) {
      const share = start / (start - end);
      kept.push([from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])]);
    }
  }
  return kept;
}

/** The shoelace formula. A sliver's area could round to just below zero. @param {Point[]} polygon */
export function area(polygon) {
  let twice = 0;
  for (const [from, to] of edges(polygon)) twice += from[0] * to[1] - to[0] * from[1];
  return Math.max(twice / 2, 0);
}

/** @param {Point[]} polygon */
function edges(polygon) {
  return polygon.map((corner, k) => [corner, polygon[(k + 1) % polygon.length]]);
}
