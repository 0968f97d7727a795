// What lies under the points. Each picture is a list of the attributes of paths, in pixels.

// A ball: a disc in the plane, a band on the line.
function ball(view, point, radius) {
  const [x, y] = view.toPixels(point.at);
  const r = radius * view.scale;
  if (point.at.length === 1) return `M${x - r},${y - 22}h${2 * r}v44h${-2 * r}z`;
  return `M${x - r},${y}a${r},${r} 0 1,0 ${2 * r},0a${r},${r} 0 1,0 ${-2 * r},0z`;
}

const distance = (a, b) => Math.hypot(...a.map((x, k) => x - (b[k] ?? 0)));
const outline = (view, corners) => `M${corners.map((corner) => view.toPixels(corner)).join("L")}z`;

const PICTURES = {
  points: () => [],

  // Translucent discs shade each cell by its depth, with no seams and no wait for the kernel.
  discs: (view, scene) =>
    scene.points.map((p) => ({ d: ball(view, p, scene.r), class: "cv-disc", stroke: p.colour })),

  rings: (view, scene) =>
    scene.points.flatMap((p) =>
      [1, 0.75, 0.5, 0.25].map((share) => ({
        d: ball(view, p, share * scene.r),
        class: "cv-ring",
        stroke: share === 1 ? p.colour : "none",
      })),
    ),

  regions: (view, scene, pane) =>
    pane.regions.map((corners, i) => ({
      d: outline(view, corners),
      class: "cv-region",
      fill: scene.points[i].colour,
      "fill-opacity": 0.22 + 0.1 * (i % 3), // Parts the regions of one family.
    })),

  graph(view, scene) {
    const edges = scene.points.flatMap((p, i) =>
      scene.points
        .slice(0, i)
        .filter((q) => distance(p.at, q.at) <= scene.r)
        .map((q) => `M${view.toPixels(p.at)}L${view.toPixels(q.at)}`),
    );
    const reach = scene.points.map((p) => ({ d: ball(view, p, scene.r), class: "cv-reach" }));
    return [...reach, { d: edges.join(""), class: "cv-edges" }];
  },
};

function picture(view, scene, pane) {
  const shapes = PICTURES[pane.picture](view, scene, pane);
  if (scene.box) {
    const [[left, bottom = 0], [right, top = 0]] = scene.box;
    const corners = [
      [left, bottom],
      [right, bottom],
      [right, top],
      [left, top],
    ];
    shapes.push({ d: outline(view, corners), class: "cv-box" });
  }
  if (scene.axioms) {
    const selected = scene.points.find((p) => p.id === scene.selected);
    shapes.push({ d: ball(view, selected, pane.locality), class: "cv-locality" });
  }
  pane.darts?.forEach((offsets, i) => {
    const [x, y = 0] = scene.points[i].at;
    const dots = offsets.map(([u, v]) => `M${view.toPixels([x + scene.r * u, y + scene.r * v])}h0`);
    const size = offsets.length > 100 ? 2 : 5;
    shapes.push({
      d: dots.join(""),
      class: "cv-darts",
      stroke: scene.points[i].colour,
      "stroke-width": size,
    });
  });
  return shapes;
}

// The numbers under a scene on the line.
function rulerTags(view, { points, view: [[left], [right]] }) {
  if (points[0].at.length > 1) return [];
  const step = 10 ** Math.round(Math.log10((right - left) / 6));
  const first = Math.ceil(left / step);
  return Array.from({ length: Math.floor(right / step) - first + 1 }, (_, k) => {
    const [x, y] = view.toPixels([(first + k) * step]);
    const text = `${+((first + k) * step).toPrecision(12)}`;
    return { class: "cv-ruler", x, y: y + 42, "text-anchor": "middle", text };
  });
}

// Who gets the vote of the voter at `at`, and the black shapes that mask all but its cell.
function cellAt(view, scene, at) {
  const reaches = (p) => distance(p.at.slice(0, 2), at) <= scene.r;
  const everything = `M0,0H${view.width}V${view.height}H0z`;
  const mask = scene.points.map((p) => (reaches(p) ? everything : "") + ball(view, p, scene.r));
  return { members: scene.points.filter(reaches), mask };
}

function describeCell(members) {
  const names = members.slice(0, 6).map((p) => shorten(p.label, 16));
  const more = members.length > 6 ? ` and ${members.length - 6} more` : "";
  if (members.length === 1) return `Depth 1: the whole vote goes to ${names[0]}`;
  return `Depth ${members.length}: 1/${members.length} each to ${names.join(", ")}${more}`;
}
