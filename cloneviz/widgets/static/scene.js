// The Explorer's and the darts' page, put together.

/** @import { Content, DrawnScene, Figure, Model, OpenAxiom, Scene } from "./protocol" */
import { announcer } from "./announcer.js";
import { paneFor, paneInExperiment } from "./answers.js";
import { scaleFor } from "./bars.js";
import { Controls } from "./controls.js";
import { div, focusIn, set } from "./dom.js";
import { stepAt, topFor } from "./experiments/chart.js";
import { AxiomPanel } from "./experiments/panel.js";
import { keeping } from "./keeping.js";
import { listenToKeys } from "./keys.js";
import { levelsFor } from "./landscape.js";
import { PaneView } from "./panes.js";
import { player } from "./player.js";
import { rescue } from "./rescue.js";
import { SceneStore } from "./scene_store.js";
import { Shell } from "./shell.js";
import { storeOf } from "./store.js";
import { throwingBar, toolbar } from "./toolbar.js";

/** @param {{model: Model, el: HTMLElement}} host */
export const render = (host) => renderScene(host);

/** @param {{model: Model, el: HTMLElement}} host */
export function renderScene({ model, el }) {
  const store = storeOf(model, SceneStore);
  const shell = new Shell(store, el);
  const controls = new Controls(shell);

  /** Where the reader is on an experiment's curve, if anywhere. Any edit leads back to the scene. */
  const cursor = { share: undefined, kept: undefined, figure: store.state };
  function moveAlongCurve(share, isMeant) {
    if (isMeant) cursor.kept = share;
    cursor.share = share ?? cursor.kept;
    shell.draw();
  }

  /** @type {Map<number, boolean>} */
  const wishes = new Map();
  const views = [0, 1].map((side) => new PaneView(controls, side, wishes, moveAlongCurve));
  const panes = div("cv-panes", views[0].node);
  const axioms = new AxiomPanel(shell);
  const speech = announcer();
  shell.refocus = () => views[0].stage.focus(store.state.scene.selected);

  shell.onDraw((figure) => {
    const { scene } = figure;
    if (scene !== cursor.figure.scene || figure.axiom !== cursor.figure.axiom) {
      Object.assign(cursor, { share: undefined, kept: undefined, figure });
    }
    const axiom = axioms.draw(figure);
    const contents = scene.rules.map((_, side) => contentOf(store, side, axiom, cursor));

    set(shell.root, { "data-height": heightFor(figure), style: roomFor(figure.start) });
    set(panes, { "data-count": contents.length, "data-has-axiom": Boolean(axiom) });
    if (contents.length === 1) views[1].remove();
    else if (!views[1].node.parentNode) views[0].node.after(views[1].node);
    // Both rules get the same scales, so that they can be compared.
    const prepared = contents.map((content, side) => views[side].prepare(content));
    const scales = {
      bars: scaleFor(prepared.flatMap(({ rows }) => rows)),
      levels: levelsFor(prepared.flatMap(({ grid }) => grid ?? [])),
      gap: topFor(contents.flatMap(({ verdict }) => verdict?.curve ?? [])),
    };
    for (const side of contents.keys()) views[side].draw(scales);
    const weighings = contents.map(({ rule, pane, step }) => (step ? paneFor(store, rule) : pane));
    speech.draw(scene.points, weighings);
    // The focus, if a point has it, stays with the selection.
    const isOnOtherPoint = focusIn(panes)?.matches(".cv-handle:not(.cv-selected)");
    if (isOnOtherPoint && cursor.share === undefined) shell.refocus();
  });

  shell.root.classList.add("cv-scene");
  const tools = toolbar(controls, keeping(controls, panes));
  const second = store.setup.seed === undefined ? player(controls) : throwingBar(controls);
  // The verdicts come before the points, so that Tab reaches them without changing the selection.
  shell.root.prepend(div("cv-top", tools, second, axioms.node), panes, speech.node);
  shell.root.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") moveAlongCurve(undefined, true);
  });
  listenToKeys(shell);
  rescue(shell);
  const { notes = [] } = store.setup;
  if (notes.length) requestAnimationFrame(() => shell.tell(notes.join(" "), panes, "news"));
  return shell.start(model);
}

/**
 * What one rule's pane shows: the reader's scene, or one of an experiment's.
 * @param {SceneStore} store @param {number} side @param {OpenAxiom | undefined} axiom
 * @param {{share?: number, kept?: number}} cursor How far along the curve the reader is.
 * @returns {Content}
 */
function contentOf(store, side, axiom, { share, kept }) {
  const { scene, show } = store.state;
  const [rule, verdict] = [scene.rules[side], axiom?.verdicts[side]];
  const step = share !== undefined && verdict?.curve ? stepAt(verdict.curve, share) : undefined;
  const shared = { rule, axiom, verdict, step, isKept: kept !== undefined };
  if (!step) {
    const marked = verdict?.status === "broken" ? verdict.ids : [];
    return { ...shared, show, marked, scene: drawn(store, scene), pane: paneFor(store, rule) };
  }
  const { comparison, ids } = step.gap;
  const tried = { ...scene, points: comparison.points, selected: comparison.original ?? ids[0] };
  return {
    ...shared,
    show: show === "landscape" ? "depth" : show,
    marked: comparison.pair ?? ids.slice(0, 1),
    scene: drawn(store, tried),
    pane: paneInExperiment(store, rule, tried, step.gap),
  };
}

/** @param {SceneStore} store @param {Scene} scene @returns {DrawnScene} */
function drawn({ setup: { colours } }, scene) {
  const sizes = new Map();
  for (const { family } of scene.points) sizes.set(family, (sizes.get(family) ?? 0) + 1);
  const points = scene.points.map((point, index) => ({
    ...point,
    index,
    colour: colours[point.family % colours.length],
    familySize: sizes.get(point.family),
  }));
  return { ...scene, points };
}

/** No edit of the points changes the height, or the notebook would jump. @param {Figure} figure */
function heightFor({ scene, start, show }) {
  if (scene.axioms || scene.rules.length > 1 || start.points.length > 12) return "full";
  return start.points[0].at.length === 1 && show === "depth" ? "low" : "usual";
}

/** How many bars fit under a picture. @param {Scene} start */
function roomFor({ points }) {
  const families = new Set(points.map((point) => point.family)).size;
  return `--rows:${Math.min(Math.max(families + 2, 5), 6)}`;
}
