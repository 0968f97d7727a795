// A ready scene's play button, slider and caption.

/** @import { SceneControls } from "./protocol" */
import { uniqueName } from "./basics.js";
import { button } from "./controls.js";
import { div, html, set, show } from "./dom.js";
import { frameAt, goToStep, isAsPlaced } from "./figure.js";

const STEP_MS = 140;

/** @param {SceneControls} controls */
export function player(controls) {
  const { shell } = controls;
  const lastStep = () => (shell.state.ready?.frames.length ?? 1) - 1;
  /** @type {{gesture: string, timer: number, reached: unknown} | null} */
  let run = null;

  function advance() {
    const step = shell.state.step < lastStep() ? shell.state.step + 1 : 0;
    shell.act((figure) => remember(goToStep(figure, step)), play, run?.gesture);
  }
  function remember(figure) {
    if (run) run.reached = figure.scene.points;
    return figure;
  }
  function stop() {
    clearInterval(run?.timer);
    run = null;
    setTimeout(() => shell.store.catchUp());
  }
  const play = button("▶", "Play", () => {
    if (run) {
      stop();
      shell.draw();
    } else {
      run = { gesture: uniqueName(), timer: setInterval(advance, STEP_MS), reached: null };
      advance();
    }
  });
  shell.cleanups.push(stop);

  const slider = controls.slider(
    "Position in the ready scene",
    ({ step }) => ({ min: 0, max: lastStep(), step: 1, value: step }),
    (step) => (figure) => goToStep(figure, step),
  );
  const [name, reading, caption] = [html("span"), html("b"), html("span")];
  const control = html("label", { class: "cv-labelled" }, name, slider);
  const node = div("cv-player", play, control, div("cv-caption", reading, caption));
  shell.onDraw((figure) => {
    const { ready, step, scene } = figure;
    show(node, ready);
    // An edit of the points stops the run, because the next step would wipe it out.
    if (run && (scene.points !== run.reached || step === lastStep())) stop();
    set(play, { text: run ? "❚❚" : "▶", "aria-label": run ? "Pause" : "Play", title: false });
    if (!ready) return;
    // What the caption says need not be true of other points.
    const [position, text] = isAsPlaced(figure)
      ? [frameAt(ready, step, scene).reading, ready.caption]
      : ["edited by hand", "The slider puts the points back."];
    set(name, { text: ready.slider });
    set(reading, { text: `${ready.title}: ${position}` });
    set(caption, { text, title: text });
  });
  return node;
}
