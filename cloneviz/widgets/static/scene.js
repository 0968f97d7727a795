// The Explorer's and the darts' page, put together.

/** @import { DrawnPoint, Model, ScenePoint } from "./protocol" */
import { announcer } from "./announcer.js";
import { paneFor, verdictsFor } from "./answers.js";
import { scaleFor } from "./bars.js";
import { Controls } from "./controls.js";
import { div, set } from "./dom.js";
import { keeping } from "./keeping.js";
import { listenToKeys } from "./keys.js";
import { PaneView } from "./panes.js";
import { player } from "./player.js";
import { rescue } from "./rescue.js";
import { SceneStore } from "./scene_store.js";
import { Shell } from "./shell.js";
import { storeOf } from "./store.js";
import { throwingBar, toolbar } from "./toolbar.js";
import { describeScope, offences, openAxiom, verdictPanel } from "./verdicts.js";

/** @param {{model: Model, el: HTMLElement}} host */
export function render({ model, el }) {
  const store = storeOf(model, SceneStore);
  const shell = new Shell(store, el);
  const controls = new Controls(shell);
  const { colours, hasDarts } = store.setup;

  /** @type {Map<number, boolean>} */
  const wishes = new Map();
  const views = [0, 1].map((side) => new PaneView(controls, side, wishes));
  const panes = div("cv-panes", views[0].node);
  const verdicts = verdictPanel(shell);
  const speech = announcer();
  shell.refocus = () => views[0].stage.focus(store.state.scene.selected);

  shell.onDraw((figure) => {
    const scene = { ...figure.scene, points: drawnPoints(figure.scene.points, colours) };
    const { axioms, tested, note } = verdictsFor(store);
    const axiom = openAxiom(axioms, figure.axiom);
    const contents = scene.rules.map((rule, side) => ({
      scene,
      pane: paneFor(store, rule),
      offences: offences(axiom, side),
      hasRing: axiom?.key === "locality",
      isFirst: side === 0,
    }));

    set(panes, { "data-count": contents.length, style: roomFor(figure.start) });
    if (contents.length === 1) views[1].node.remove();
    else if (!views[1].node.parentNode) views[0].node.after(views[1].node);
    // One scale for both rules, so that their bars can be compared.
    const scale = scaleFor(contents.flatMap((content, side) => views[side].list(content)));
    for (const [side, content] of contents.entries()) views[side].draw(content, scale);
    const titles = contents.map(({ pane }) => pane.title);
    verdicts.draw(axioms, axiom, titles, note || describeScope(axioms, tested));
    speech.draw(
      scene.points,
      contents.map(({ pane }) => pane),
    );
    // The focus, if a point has it, stays with the selection.
    const focused = document.activeElement;
    if (panes.contains(focused) && focused?.matches(".cv-handle:not(.cv-selected)"))
      shell.refocus();
  });

  shell.root.classList.add("cv-scene");
  // The verdicts come before the points, so that Tab reaches them without changing the selection.
  shell.root.prepend(
    toolbar(controls, keeping(controls, panes)),
    hasDarts ? throwingBar(controls) : player(controls),
    verdicts.node,
    panes,
    speech.node,
  );
  listenToKeys(shell);
  rescue(shell);
  return shell.start(model);
}

/** @param {ScenePoint[]} points @param {string[]} colours @returns {DrawnPoint[]} */
function drawnPoints(points, colours) {
  const sizes = new Map();
  for (const { family } of points) sizes.set(family, (sizes.get(family) ?? 0) + 1);
  return points.map((point, index) => ({
    ...point,
    index,
    colour: colours[point.family % colours.length],
    familySize: sizes.get(point.family),
  }));
}

/**
 * The figure's height follows from how its scene began, so that no edit makes the notebook jump.
 * `--rows` is how many bars fit under a picture, and `--crowd` how many should fit beside it.
 */
function roomFor({ points }) {
  const families = new Set(points.map((point) => point.family)).size;
  return `--rows:${Math.min(Math.max(families + 1, 4), 6)};--crowd:${points.length}`;
}
