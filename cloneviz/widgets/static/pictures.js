// What lies under the points. Each picture is a list of the attributes of paths, in pixels.

/** @import { DrawnScene, Marks, Pane, Point, ScenePoint } from "./protocol" */
/** @import { Attributes } from "./dom.js" */
/** @import { View } from "./view.js" */
import { brief, distance, shorten, tidy } from "./basics.js";
import { dot } from "./dom.js";

export const BAND = 30; // On the line, balls and regions are drawn this many pixels up and down.

/** A disc, diamond or square in the plane, a band on the line. @param {View} view @param {ScenePoint} point */
function ball(view, point, radius, norm) {
  const [x, y] = view.toPixels(point.at);
  const r = radius * view.scale;
  if (point.at.length === 1) return `M${x - r},${y - BAND}h${2 * r}v${2 * BAND}h${-2 * r}z`;
  if (norm === 1) return `M${x - r},${y}l${r},${r} ${r},${-r} ${-r},${-r}z`;
  if (norm === "inf") return `M${x - r},${y - r}h${2 * r}v${2 * r}h${-2 * r}z`;
  return dot([x, y], r);
}

/** @param {View} view @param {Point[]} corners */
export function outline(view, corners, isOnLine = false) {
  /** @param {Point} corner */
  const place = ([x, y]) => view.toPixels([x, isOnLine ? (Math.sign(y) * BAND) / view.scale : y]);
  return corners.length ? `M${corners.map(place).join("L")}z` : "";
}

// Translucent balls that lie on top of each other shade each cell by its depth. They are drawn in
// a group that is translucent too, so that even a heap of clones gets no darker than this.
export const DARKEST = 0.42;
const LAYER = 0.3;

/** How opaque the shading is where this many balls overlap. */
export const shadeAtDepth = (depth) => DARKEST * (1 - (1 - LAYER) ** depth);

/** A rule that looks at many radii has a ball for each of four. @param {View} view @param {DrawnScene} scene @param {Pane} pane */
export function shading(view, scene, pane) {
  const radii = { discs: [1], rings: [1, 0.75, 0.5, 0.25] }[pane.picture] ?? [];
  return scene.points.flatMap((p) =>
    radii.map((share) => ({
      d: ball(view, p, share * scene.r, pane.norm),
      class: "cv-shade",
      "fill-opacity": LAYER / Math.sqrt(radii.length),
    })),
  );
}

/** The larger a family or the crowd is, the fainter are its outlines. @param {View} view @param {DrawnScene} scene @param {Pane} pane */
function outlines(view, scene, pane) {
  return scene.points.map((p) => ({
    d: ball(view, p, scene.r, pane.norm),
    class: "cv-disc",
    stroke: p.colour,
    "stroke-opacity":
      p.id === scene.selected ? 1 : Math.min(1, 2.5 / p.familySize, 25 / scene.points.length),
  }));
}

/** @param {View} view @param {DrawnScene} scene @param {Point[][]} regions */
export function regionShapes(view, scene, regions, isOnLine = false) {
  return regions.map((corners, index) => ({
    d: outline(view, corners, isOnLine),
    class: "cv-region",
    fill: scene.points[index].colour,
    "fill-opacity": 0.22 + 0.1 * (index % 3), // Parts the regions of one family.
  }));
}

/** @type {Record<string, (view: View, scene: DrawnScene, pane: Pane) => Attributes[]>} */
const PICTURES = {
  points: () => [],

  discs: outlines,
  rings: outlines,

  // The more of their voters two points share, the wider and the darker is the line between them.
  links(view, { points }, { links = [] }) {
    const placeOf = new Map(points.map(({ id, at }) => [id, view.toPixels(at)]));
    const drawn = links.filter(([a, b]) => placeOf.has(a) && placeOf.has(b));
    const thinning = Math.min(1, Math.sqrt(30 / drawn.length));
    return drawn.map(([a, b, share]) => ({
      d: `M${placeOf.get(a)}L${placeOf.get(b)}`,
      class: "cv-link",
      "stroke-width": (0.5 + 9 * share * thinning).toFixed(1),
      "stroke-opacity": (0.1 + 0.6 * share).toFixed(2),
    }));
  },

  regions: (view, scene, pane) =>
    regionShapes(view, scene, pane.regions ?? [], scene.box?.[0].length === 1),

  graph(view, scene, pane) {
    const edges = scene.points.flatMap((p, i) =>
      scene.points
        .slice(0, i)
        .filter((q) => distance(p.at, q.at, pane.norm) <= scene.r)
        .map((q) => `M${view.toPixels(p.at)}L${view.toPixels(q.at)}`),
    );
    const reach = (pane.isFlat ? scene.points : []).map((p) => ({
      d: ball(view, p, scene.r, pane.norm),
      class: "cv-reach",
    }));
    return [
      ...reach,
      {
        d: edges.join(""),
        class: "cv-edges",
        style: `stroke-width:${Math.min(2, 60 / edges.length ** 0.8)}`,
      },
    ];
  },
};

/** @param {View} view @param {Point[]} box */
export function boxOutline(view, [[left, bottom], [right, top]]) {
  const [low, high] = [bottom ?? -1, top ?? 1];
  const corners = [
    [left, low],
    [right, low],
    [right, high],
    [left, high],
  ];
  return outline(view, corners, top === undefined);
}

/** What a rule's own picture has besides its shading. @param {View} view @param {DrawnScene} scene @param {Pane} pane */
export const picture = (view, scene, pane) => PICTURES[pane.picture](view, scene, pane);

/** What is drawn in every view: the box, the ring of Axiom 6, and the darts. @param {View} view @param {DrawnScene} scene @param {Pane} pane */
export function fixtures(view, scene, pane, hasRing) {
  /** @type {Attributes[]} */
  const shapes =
    scene.box && !view.layout.isTurned ? [{ d: boxOutline(view, scene.box), class: "cv-box" }] : [];
  const selected = scene.points.find((p) => p.id === scene.selected);
  if (hasRing && selected) {
    const d = ball(view, selected, pane.locality * scene.r, scene.norm);
    shapes.push({ d, class: "cv-locality" });
  }
  for (const { at, colour, index } of pane.darts ? scene.points : []) {
    const [[x, y = 0], offsets] = [at, pane.darts?.[index] ?? []];
    const dots = offsets.map(([u, v]) => `M${view.toPixels([x + scene.r * u, y + scene.r * v])}h0`);
    const size = offsets.length > 100 ? 2 : 5;
    shapes.push({ d: dots.join(""), class: "cv-darts", stroke: colour, "stroke-width": size });
  }
  return shapes;
}

/** A bar of a round length, and the names of the axes. @param {View} view @param {DrawnScene} scene @returns {Marks} */
export function scaleMarks(view, { points, axes = [] }) {
  const [across, up] = view.layout.isTurned ? [] : axes.map((name) => shorten(name, 24));
  const [x, y] = [view.width - 8, view.height - 6];
  const style = { class: "cv-axis-name", "text-anchor": "end" };
  const names = [
    ...(across ? [{ ...style, x, y: y - 15, text: `${across} →` }] : []),
    ...(up ? [{ ...style, "text-anchor": "start", x: 6, y: 16, text: `↑ ${up}` }] : []),
  ];
  if (points[0].at.length === 1) return { shapes: [], tags: [...rulerTags(view), ...names] };
  const power = 10 ** Math.floor(Math.log10(70 / view.scale));
  const length = tidy(power * ([5, 2].find((factor) => factor * power * view.scale <= 70) ?? 1));
  const pixels = Math.round(length * view.scale);
  return {
    shapes: [{ d: `M${x},${y - 6}v4h${-pixels}v-4`, class: "cv-scale" }],
    tags: [{ ...style, x: x - pixels - 4, y, text: brief(length) }, ...names],
  };
}

/** The numbers under a scene on the line. @param {View} view */
function rulerTags(view) {
  const [left, right] = [12, view.width - 12].map((px) => view.fromPixels([px, 0])[0]);
  const step = 10 ** Math.round(Math.log10((right - left) / 6));
  const first = Math.ceil(left / step);
  return Array.from({ length: Math.floor(right / step) - first + 1 }, (_, k) => {
    const [x, y] = view.toPixels([(first + k) * step]);
    const text = `${+((first + k) * step).toPrecision(12)}`;
    return { class: "cv-ruler", x, y: y + BAND + 18, "text-anchor": "middle", text };
  });
}
