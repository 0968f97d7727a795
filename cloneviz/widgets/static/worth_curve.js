// The curve along the slider for r, which says how many unrelated items the scene is worth.

/** @import { Figure, Scene } from "./protocol" */
/** @import { SceneStore } from "./scene_store.js" */
/** @import { Shell } from "./shell.js" */
import { drawShapes, set, svg } from "./dom.js";
import { radiiBetween, scalesOf, worthAt } from "./lengths.js";
import { placesOf } from "./rules/catalogue.js";

const REST_MS = 300; // The curve waits for a drag to pause.

/** @type {WeakMap<Scene, number[]>} */
const spans = new WeakMap();

/** The slider's ends, as powers of ten. They take in the scale of the scene as it was opened. @param {Figure} figure */
export function sliderEnds({ start }) {
  if (!spans.has(start)) {
    const { nearest, extent } = scalesOf(placesOf(start), start.norm);
    const usual = Math.log10(start.r);
    const wanted = [nearest / 2, extent * Math.sqrt(start.points[0].at.length)];
    // The ends move in halves, so that the slider's steps still meet the usual r.
    const halves = (r) => (extent ? Math.round(2 * (Math.log10(r) - usual)) / 2 : 0);
    const ends = [Math.min(halves(wanted[0]), -1.5), Math.max(halves(wanted[1]), 1.5)];
    spans.set(
      start,
      ends.map((end) => usual + end),
    );
  }
  return spans.get(start) ?? [];
}

/** @param {Shell<SceneStore>} shell @param {HTMLElement} reading Gets the worth at the present r. */
export function worthCurve(shell, reading) {
  const node = svg("svg", {
    class: "cv-worth",
    viewBox: "0 0 1 1",
    preserveAspectRatio: "none",
    "aria-hidden": "true",
  });
  let [timer, drawnFor] = [0, /** @type {Scene | undefined} */ (undefined)];
  function draw() {
    const { scene } = shell.state;
    const [log, [least, most]] = [Math.log10(scene.r), sliderEnds(shell.state)];
    const radii = radiiBetween(10 ** Math.min(least, log), 10 ** Math.max(most, log));
    const [now, ...worth] = worthAt(placesOf(scene), scene.norm, [scene.r, ...radii]);
    const top = Math.max(...worth);
    const places = worth.map((value, k) => [k / (radii.length - 1), (1 - value / top).toFixed(3)]);
    drawShapes(node, "path", [{ d: `M0,1L${places.join("L")}V1z` }]);
    const count = now.toFixed(now < 20 ? 1 : 0);
    const title = `At this r, the scene is worth about ${count} unrelated items. The curve along the slider shows that for every r.`;
    set(reading, { text: `≈ ${count} items`, title });
  }
  shell.onDraw(({ scene }) => {
    if (scene === drawnFor) return;
    drawnFor = scene;
    clearTimeout(timer);
    timer = setTimeout(draw, REST_MS);
  });
  shell.cleanups.push(() => clearTimeout(timer));
  return node;
}
