// The store of the Explorer and the darts. The other side is scene_widget.py.

/** @import { Figure, SceneSetup, ShownScene } from "./protocol" */
import { counted, Refusal, Stopped, same, uniqueName } from "./basics.js";
import { checkScene } from "./checks.js";
import { placesOf } from "./rules/catalogue.js";
import { canWeigh } from "./rules/weigh.js";
import { Store } from "./store.js";

/**
 * @typedef {{id: string, message: object, buffers: ArrayBuffer[], isWanted: () => boolean,
 *   resolve: (value: any) => void, reject: (error: Error) => void}} Request
 */

/** @extends {Store<Figure, SceneSetup, ShownScene>} */
export class SceneStore extends Store {
  /** What Python has still to answer. @type {Request[]} */
  requests = [];
  /** The id of the request that went in the newest message, if one did. */
  asked = "";

  /** An edit from code goes on with the same work, but an assigned scene begins anew. @returns {Figure} */
  stateFromPython() {
    const { stories = {}, start, startReady, assigned } = this.setup;
    const { ready: name, ...shown } = this.line.shown.state;
    if (this.state?.assigned === assigned && name === (this.state.ready?.name ?? "")) {
      return { ...this.state, ...shown };
    }
    const ready = stories[name] ?? null;
    const first = ready && name !== startReady ? ready.scene : start;
    const beginning = { start: first, startReady: ready, assigned, work: uniqueName() };
    return { ...shown, ...beginning, ready, spareBox: null, spareNu: [1, 1] };
  }

  /** The coordinates go as bytes, since the largest scenes would not fit a message as text. */
  messageForPython() {
    const coordinates = new Float64Array(this.state.scene.points.flatMap((point) => point.at));
    const state = this.stateForPython();
    state.scene = { ...state.scene, points: state.scene.points.map((p) => ({ ...p, at: [] })) };
    this.asked = "";
    return { message: { state }, buffers: [coordinates.buffer] };
  }

  /** @returns {ShownScene["state"]} */
  stateForPython() {
    const { scene, ready, step, show, axiom, throws, clears } = this.state;
    return { scene, ready: ready?.name ?? "", step, show, axiom, throws, clears };
  }

  /** @param {Figure} figure */
  check({ scene, throws }) {
    const { limits, seed } = this.setup;
    checkScene(scene, limits);
    if (seed !== undefined && scene.norm !== 2) {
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

  /** To select a point, to open an axiom or to change the view is only to look around. */
  isWorthUndoing(before, after) {
    const counts = (action) => !this.setup.notUndone.includes(action);
    const essence = ({ axiom, scene, show: _show, work: _work, ...rest }) => [
      rest,
      { ...scene, selected: counts("select") && scene.selected },
      counts("open_axiom") && axiom,
    ];
    return !same(essence(before), essence(after));
  }

  /** @param {Figure} remembered */
  revisited(remembered) {
    return { ...remembered, show: this.state.show };
  }

  /** If no bar is waiting for Python, the machine's time is better spent on drawing. */
  get restMs() {
    const { scene } = this.state;
    return scene.rules.every((rule) => canWeigh(rule, placesOf(scene))) ? 150 : 0;
  }

  /** A figure that has no button to take an edit back must not make it by a slip of the finger. */
  allows(control) {
    return [control, "undo"].some((name) => this.setup.controls.includes(name));
  }

  /**
   * Asks for what only Python can work out. The reader's edits go first, and none is held up.
   * @param {object} message @param {ArrayBuffer[]} buffers
   */
  ask(message, buffers = [], isWanted = () => true) {
    return new Promise((resolve, reject) => {
      this.requests.push({ id: uniqueName(), message, buffers, isWanted, resolve, reject });
      if (this.isInStep) this.askForMore();
    });
  }

  /** A request whose reply has not come is made again. @param {string} [error] */
  askForMore(error) {
    const { reply } = this.line.shown;
    this.requests = this.requests.filter(({ id, isWanted, resolve, reject }) => {
      if (id === reply?.id) resolve(reply.value);
      else if (id === this.asked && error) reject(new Stopped(error));
      else return isWanted();
      return false;
    });
    const [next] = this.requests;
    if (!next || !this.line.hasPython) return;
    this.asked = next.id;
    this.line.send({ ...next.message, request: next.id, revision: this.revision }, next.buffers);
  }
}
