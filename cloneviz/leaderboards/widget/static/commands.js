// The leaderboard's state belongs to Python, because only Python can weigh a table. So this page
// sends commands, one at a time and in order, and draws what comes back.

/** @import { Command, Model, ShownTable } from "./protocol" */
import { Line } from "../../../widgets/static/line.js";

/**
 * `cause` is the control that the reader used, so that an error can be shown beside it.
 * @typedef {{command: Command, cause?: Element, gesture?: string}} Request
 */

export class Commands {
  /** The requests that Python has not yet answered. The first has been sent. @type {Request[]} */
  queue = [];
  listeners = /** @type {Set<(error?: string, cause?: Element) => void>} */ (new Set());

  /** @param {Model} model */
  constructor(model) {
    /** @type {Line<ShownTable>} */
    this.line = new Line(model, (receipt) => {
      const answered = receipt && this.queue.shift();
      this.catchUp();
      for (const listener of this.listeners) listener(receipt?.error, answered?.cause);
    });
  }

  get state() {
    return this.line.shown;
  }

  get isInStep() {
    return this.queue.length === 0;
  }

  get canUndo() {
    return this.state.canUndo || !this.isInStep;
  }

  /** Whether Python has yet to answer something that this control sent. @param {Element} control */
  awaits(control) {
    return this.queue.some(({ cause }) => cause === control);
  }

  /**
   * Of the waiting steps of one gesture, only the newest is kept.
   * @param {Command} command @param {{cause?: Element, gesture?: string}} how
   */
  apply(command, { cause, gesture } = {}) {
    const lastWaiting = this.queue.slice(1).at(-1);
    if (gesture && gesture === lastWaiting?.gesture) this.queue.pop();
    this.queue.push({ command, cause, gesture });
    this.catchUp();
    for (const listener of this.listeners) listener();
  }

  undo() {
    this.apply({ do: "undo" });
  }

  catchUp() {
    if (this.line.isWaiting || this.isInStep) return;
    const { command, gesture } = this.queue[0];
    const { data, ...message } = command;
    this.line.send({ ...message, gesture }, data ? [data] : []);
  }
}
