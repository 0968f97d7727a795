// Work that needs many weighings: a landscape, or the axioms' experiments. It is done between
// frames, so that it never holds up a drag.
//
// Such work gets all its weights from one function. The page's own solvers answer where they can,
// and otherwise Python does, for many scenes at once.

/** @import { Point, Rule, Settings, WeighAll, Weighing } from "./protocol" */
/** @import { SceneStore } from "./scene_store.js" */
import { Stopped, same } from "./basics.js";
import { canWeigh, QUICK, weigh } from "./rules/weigh.js";

const SLICE_MS = 6;
const FREEZE_MS = 1000; // We do not go on with weighings that each stop the page for so long.
// A drag brings a new scene with every frame. Work that young may still go on to its first result,
// or nothing would be shown until the drag had ended.
const GRACE_MS = 150;
const NUMBERS_IN_A_MESSAGE = 10_000;

class Overtaken extends Error {}

/** @template Result */
export class Task {
  /** The newest result. It may be for an older scene. @type {Result | undefined} */
  result;
  /** Why the work stopped, if it could not be finished. */
  problem = "";
  isFinished = true;
  isWithPython = false;
  /** @type {{inputs: unknown, isInGrace: boolean} | undefined} */
  run;
  /** @type {(() => void) | undefined} */
  startNext;

  /** @param {SceneStore} store @param {() => void} onNews */
  constructor(store, onNews) {
    this.store = store;
    let isDue = false;
    // A last result and the end of the work come together, and need only one drawing.
    this.onNews = () => {
      if (isDue) return;
      isDue = true;
      setTimeout(() => {
        isDue = false;
        onNews();
      });
    };
  }

  /** Whether the result is for an older scene than the one that is wanted. */
  get isStale() {
    return this.resultIsFor !== this.inputs;
  }

  /**
   * Starts the work, unless it is the same as last time. It may `publish` ever better results.
   * @param {{rule: Rule, settings: Settings} & Record<string, unknown>} inputs All that it depends on.
   * @param {(weighAll: WeighAll, publish: (result: Result) => void) => Promise<void>} work
   */
  want(inputs, work) {
    if (same(inputs, this.inputs)) return;
    Object.assign(this, { inputs, isFinished: false, problem: "" });
    this.startNext = () => this.start(inputs, work);
    if (!this.run?.isInGrace) this.moveOn();
  }

  stop() {
    this.inputs = this.run = this.startNext = this.result = undefined;
    Object.assign(this, { isFinished: true, isWithPython: false, problem: "" });
  }

  moveOn() {
    const start = this.startNext;
    this.startNext = undefined;
    start?.();
  }

  async start(inputs, work) {
    const run = { inputs, isInGrace: true };
    this.run = run;
    this.isWithPython = false;
    const endGrace = () => {
      run.isInGrace = false;
      if (this.run === run) this.moveOn();
    };
    const publish = (result) => {
      if (this.run !== run) return;
      this.result = result;
      this.resultIsFor = inputs;
      endGrace();
      this.onNews();
    };
    setTimeout(endGrace, GRACE_MS);
    try {
      await work(this.weigherFor(run), publish);
    } catch (error) {
      if (error instanceof Overtaken) return;
      if (!(error instanceof Stopped)) throw error;
      if (inputs === this.inputs)
        Object.assign(this, { problem: error.message, result: undefined });
    }
    if (inputs !== this.inputs) return;
    Object.assign(this, { isFinished: true, isWithPython: false });
    this.onNews();
  }

  /** @returns {WeighAll} */
  weigherFor(run) {
    const { rule, settings } = run.inputs;
    const isWanted = () => this.run === run;
    let sliceEnds = 0;

    const inPage = async (places) => {
      if (performance.now() > sliceEnds) {
        await new Promise((resume) => setTimeout(resume));
        sliceEnds = performance.now() + SLICE_MS;
      }
      if (!isWanted()) throw new Overtaken();
      const [start, found] = [performance.now(), weigh(rule, settings, places, QUICK)];
      if (performance.now() - start < FREEZE_MS) return [found];
      throw new Stopped("This scene is too large to be weighed so many times by this rule.");
    };

    /** Python answers for as many as it can weigh in a moment. @param {Point[][]} waiting */
    const inPython = async (waiting) => {
      if (!isWanted()) throw new Overtaken();
      const batch = waiting.slice(0, Math.ceil(NUMBERS_IN_A_MESSAGE / waiting[0].flat().length));
      const shapes = batch.map((places) => [places.length, places[0].length]);
      const request = { weigh: { rule, ...settings, shapes } };
      this.isWithPython = true;
      return this.store.ask(request, [new Float64Array(batch.flat(2)).buffer], isWanted);
    };

    return async (scenes) => {
      /** @type {Weighing[]} */
      const found = [];
      while (found.length < scenes.length) {
        const next = scenes[found.length];
        const more = canWeigh(rule, next) ? inPage(next) : inPython(scenes.slice(found.length));
        found.push(...(await more));
      }
      return found;
    };
  }
}
