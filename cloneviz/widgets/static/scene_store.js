// The store of the Explorer and the darts. The other side is scene_widget.py.

/** @import { Figure, SceneSetup, ShownScene } from "./protocol" */
import { counted, Refusal, same, uniqueName } from "./basics.js";
import { checkScene } from "./checks.js";
import { isWeighedInPage } from "./rules.js";
import { Store } from "./store.js";

// While the reader edits, Python skips any axiom that took longer than this to read last time.
const PATIENCE_SECONDS = 0.06;

/** @extends {Store<Figure, SceneSetup, ShownScene>} */
export class SceneStore extends Store {
  isDragging = false;

  /** An edit from code goes on with the same work, but an assigned scene begins anew. @returns {Figure} */
  stateFromPython() {
    const { ready = null, start, assigned } = this.setup;
    const { ready: _name, ...shown } = this.line.shown.state;
    if (
      this.state?.assigned === assigned &&
      this.line.shown.state.ready === (this.state.ready?.name ?? "")
    ) {
      return { ...this.state, ...shown };
    }
    const beginning = { start, startReady: ready, assigned, work: uniqueName() };
    return { ...shown, ...beginning, ready, spareBox: null, spareNu: [1, 1] };
  }

  /** The coordinates go as bytes, since the largest scenes would not fit a message as text. */
  messageForPython() {
    const coordinates = new Float64Array(this.state.scene.points.flatMap((point) => point.at));
    const state = this.stateForPython();
    state.scene = { ...state.scene, points: state.scene.points.map((p) => ({ ...p, at: [] })) };
    return { message: { state, patience: PATIENCE_SECONDS }, buffers: [coordinates.buffer] };
  }

  /** @returns {ShownScene["state"]} */
  stateForPython() {
    const { scene, ready, step, axiom, throws, clears } = this.state;
    return { scene, ready: ready?.name ?? "", step, axiom, throws, clears };
  }

  /** @param {Figure} figure */
  check({ scene, throws }) {
    const { limits, hasDarts } = this.setup;
    checkScene(scene, limits);
    if (hasDarts && scene.norm !== 2) {
      throw new Refusal("Darts are thrown at discs, so the scene's norm must be 2.");
    }
    if (limits.throws && throws > limits.throws) {
      const most = counted(limits.throws, "dart");
      throw new Refusal(`A disc holds at most ${most}. Clear the darts to start again.`);
    }
  }

  get undoSteps() {
    return this.setup.undoSteps;
  }

  /** To select a point or to open an axiom is only to look around. */
  isWorthUndoing(before, after) {
    const counts = (action) => !this.setup.notUndone.includes(action);
    const essence = ({ axiom, scene, ...rest }) => [
      rest,
      { ...scene, selected: counts("select") && scene.selected },
      counts("open_axiom") && axiom,
    ];
    return !same(essence(before), essence(after));
  }

  /** If no bar is waiting for Python, the machine's time is better spent on drawing. */
  get restMs() {
    const { scene, throws } = this.state;
    return !throws && scene.rules.every((rule) => isWeighedInPage(rule, scene)) ? 150 : 0;
  }

  /** Python reads a few axioms for each message. A slow one waits until the point is let go. */
  askForMore() {
    const { quickest } = this.line.shown.answer;
    if (quickest == null || !this.line.hasPython) return;
    if (this.isDragging && quickest > PATIENCE_SECONDS) return;
    const patience = this.isDragging ? PATIENCE_SECONDS : undefined;
    this.line.send({ patience, revision: this.revision });
  }

  /**
   * Asks for an edit that only Python can make, which then arrives as any edit from code does.
   * @param {object} request @param {string} what
   */
  askPythonTo(request, what) {
    if (!this.line.hasPython)
      throw new Refusal(`${what} needs Python. Choose Run ▸ Run All Cells.`);
    this.send(request);
    return this.state;
  }

  /** @param {boolean} isDragging */
  setDragging(isDragging) {
    this.isDragging = isDragging;
    this.hear();
  }
}
