// The Explorer's and the darts' page, put together.

/** @import { Model, ShownScene } from "./protocol" */
import { scaleFor } from "./bars.js";
import { Controls } from "./controls.js";
import { div, set } from "./dom.js";
import { keeping } from "./keeping.js";
import { PaneView } from "./panes.js";
import { player } from "./player.js";
import { predicted } from "./predict.js";
import { Shell } from "./shell.js";
import { listenToKeys, throwingBar, toolbar } from "./toolbar.js";
import { keepMeasuring, offences, openAxiom, verdicts } from "./verdicts.js";

/** @param {{model: Model, el: HTMLElement}} host */
function render({ model, el }) {
  /** @type {Shell<ShownScene>} */
  const shell = new Shell(model, el);
  const controls = new Controls(shell);
  const waiting = () => shell.link.unanswered.map(({ command }) => command);

  function drawnScene() {
    const { scene, colours } = shell.state;
    const colour = (p) => colours[p.family % colours.length];
    const points = scene.points.map((p, index) => ({ ...p, index, colour: colour(p) }));
    return predicted({ ...scene, points }, waiting());
  }

  function contents() {
    const [scene, axiom] = [drawnScene(), openAxiom(shell)];
    const hasRing = axiom?.key === "locality";
    return shell.state.panes.map((pane, side) => {
      return { scene, pane, offences: offences(axiom, side), hasRing, isFirst: side === 0 };
    });
  }

  const wishes = new Map();
  const onDrop = () => {
    shell.draw();
    measure();
  };
  const views = [0, 1].map((side) => new PaneView(controls, side, contents()[0], wishes, onDrop));
  const panes = div("cv-panes", views[0].node);
  const measure = keepMeasuring(shell, () => views.some((view) => view.stage.drag));
  shell.refocus = () => views[0].stage.focus(drawnScene().selected);

  shell.onDraw(() => {
    const shown = contents();
    set(panes, { "data-count": shown.length, style: `--rows:${shell.state.rows}` });
    if (shown.length === 1) views[1].node.remove();
    else if (!views[1].node.parentNode) panes.append(views[1].node);
    // One scale for both rules, so that their bars can be compared.
    const scale = scaleFor(shown.flatMap((content, side) => views[side].list(content)));
    for (const [side, content] of shown.entries()) views[side].draw(content, scale);
    // The focus, if a point has it, stays with the selection.
    if (panes.querySelector(".cv-handle:focus:not(.cv-selected)")) shell.refocus();
  });

  const savedScene = () => predicted(shell.state.scene, waiting());
  const menuItems = keeping(controls, savedScene, panes);
  // The verdicts come before the points, so that Tab reaches them without changing the selection.
  shell.root.prepend(
    toolbar(controls, drawnScene, menuItems),
    shell.state.throws === undefined ? player(controls) : throwingBar(controls),
    verdicts(shell),
    panes,
  );
  listenToKeys(shell, drawnScene);
  return shell.start();
}

export default { render };
