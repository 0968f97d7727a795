// A figure's state, which the page owns. The other side is `PageOwned`, in base.py.
//
// An edit is a function from a state to the next one, and it takes effect at once. The newest
// state then goes to Python, which answers with what only it can work out. Nothing waits for that.

/** @import { Model, Owned } from "./protocol" */
import { same } from "./basics.js";
import { Line } from "./line.js";

/** @type {Map<string, Store<any, any, any>>} */
const stores = new Map();

/**
 * All the views of one widget share one store.
 * @template {Store<any, any, any>} Kind
 * @param {Model} model @param {new (model: Model) => Kind} Kind
 */
export function storeOf(model, Kind) {
  const { model: id } = JSON.parse(model.get("_shown"));
  if (!stores.has(id)) stores.set(id, new Kind(model));
  return /** @type {Kind} */ (stores.get(id));
}

/** @template State, Setup @template {Owned} Published */
export class Store {
  /** @type {State[]} */
  past = [];
  /** What Undo has taken back. @type {State[]} */
  future = [];
  /** Each view listens. It is given Python's complaint, if there is one. */
  listeners = /** @type {Set<(error?: string) => void>} */ (new Set());
  /** These hear only of what the reader does. */
  editListeners = /** @type {Set<() => void>} */ (new Set());
  gesture = "";
  isSent = true;
  isResting = false;

  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    /** @type {Line<Published>} */
    this.line = new Line(model, (receipt) => this.hear(receipt));
    this.setupText = model.get("_setup");
    /** @type {Setup} */
    this.setup = JSON.parse(this.setupText);
    this.revision = this.line.shown.revision;
    /** @type {State} */
    this.state = this.stateFromPython();
  }

  // A kind of figure may do each of the next eight in its own way.

  /** @returns {State} */
  stateFromPython() {
    return /** @type {State} */ (this.line.shown.state);
  }

  /** @returns {{message: object, buffers?: ArrayBuffer[]}} */
  messageForPython() {
    return { message: { state: this.state } };
  }

  /** Throws a Refusal if the state cannot be shown. @param {State} _state */
  check(_state) {}

  get undoSteps() {
    return 0;
  }

  /** @param {State} before @param {State} after */
  isWorthUndoing(before, after) {
    return !same(before, after);
  }

  /** The state to which Undo or Redo leads. @param {State} remembered */
  revisited(remembered) {
    return remembered;
  }

  /** How long to wait between two messages during a gesture. */
  get restMs() {
    return 0;
  }

  /** Called when Python has caught up, and so is free for more work. @param {string} [_error] */
  askForMore(_error) {}

  get canUndo() {
    return this.past.length > 0;
  }

  /** Whether Python has the state that is on screen. */
  get isInStep() {
    return this.isSent && !this.line.isWaiting;
  }

  /** No control ever has to wait. */
  awaits() {
    return false;
  }

  /**
   * All the steps of one gesture, such as a drag, are undone together.
   * @param {(state: State) => State} edit @param {{gesture?: string}} how
   */
  apply(edit, { gesture = "" } = {}) {
    const next = edit(this.state);
    if (next === this.state) return;
    this.check(next);
    this.moveOnTo(next, gesture);
    this.isSent = false;
    if (gesture) this.catchUpWhenFree();
    else this.catchUp();
    this.tellOfEdit();
  }

  undo() {
    this.travel(this.past, this.future);
  }

  redo() {
    this.travel(this.future, this.past);
  }

  /** @param {State[]} ahead @param {State[]} behind */
  travel(ahead, behind) {
    const remembered = ahead.pop();
    if (!remembered) return;
    behind.push(this.state);
    this.state = this.revisited(remembered);
    this.gesture = "";
    this.send();
    this.tellOfEdit();
  }

  /** Sends the state if it is new, so that any cell that is run after now will see it. */
  catchUp() {
    if (!this.isSent) this.send();
  }

  /** A gesture could bury a slow kernel in steps, so Python gets one only when it is free. */
  catchUpWhenFree() {
    if (this.isResting) return;
    this.isResting = true;
    setTimeout(() => {
      this.isResting = false;
      if (!this.line.isWaiting) this.catchUp();
    }, this.restMs);
  }

  send() {
    const { message, buffers } = this.messageForPython();
    this.isSent = true;
    this.line.send({ ...message, revision: this.revision }, buffers);
  }

  /** @param {State} next */
  moveOnTo(next, gesture = "") {
    if (this.isWorthUndoing(this.state, next)) {
      const isNewStep = !gesture || gesture !== this.gesture;
      if (isNewStep) this.past.push(this.state);
      if (this.past.length > this.undoSteps) this.past.shift();
      this.gesture = gesture;
      this.future = [];
    }
    this.state = next;
  }

  /** @param {{error: string}} [receipt] */
  hear(receipt) {
    const [{ author, revision, isAmended }, setupText] = [
      this.line.shown,
      this.model.get("_setup"),
    ];
    if (setupText !== this.setupText) this.setup = JSON.parse(setupText);
    this.setupText = setupText;
    if (revision !== this.revision && author !== this.line.name) {
      // Code, or another tab, has replaced the state. That is one step to undo.
      this.moveOnTo(this.stateFromPython());
      this.isSent = true;
    } else if (revision !== this.revision && isAmended && this.isInStep) {
      // What an observer makes of the reader's edit is part of that edit.
      this.state = this.stateFromPython();
    }
    if (revision !== this.revision && author === this.line.name) this.tellHost(revision);
    this.revision = revision;
    if (!this.isSent) this.catchUpWhenFree();
    if (this.isInStep) this.askForMore(receipt?.error);
    this.tellListeners(receipt?.error);
  }

  /** A reactive host, such as marimo, runs the cells that use a widget when the page sets a trait. */
  tellHost(revision) {
    this.model.set("_edits", revision);
    this.model.save_changes();
  }

  tellOfEdit() {
    for (const listener of this.editListeners) listener();
    this.tellListeners();
  }

  /** @param {string} [error] */
  tellListeners(error) {
    for (const listener of this.listeners) listener(error);
  }
}
