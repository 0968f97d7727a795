// The line to the kernel: one command in flight, and the rest queued in order.

/** @import { Command, Model, Shown } from "./protocol" */
import { uniqueName } from "./basics.js";

const SLOW_MS = 1500;
const SILENT_MS = 10_000;
const RESEND_MS = 3000;

/**
 * `cause` is what the reader used, so that an error can be shown beside it.
 * @typedef {{command: Command, cause?: Element, data?: ArrayBuffer, done?: () => void}} Request
 * @typedef {Request & {number: number, sentAt: number, resendAt: number}} Sent
 */

/** @template {Shown} State */
export class Link {
  name = uniqueName();
  count = 0;
  /** @type {Request[]} */
  queue = [];
  /** @type {Sent | null} */
  inFlight = null;
  /** "silent" is for a host that does not say whether the kernel is busy or gone. */
  status = /** @type {"live" | "busy" | "silent" | "gone"} */ ("live");

  /**
   * @param {Model} model
   * @param {(answered: Sent | null, error: string) => void} onState
   */
  constructor(model, onState, now = () => performance.now()) {
    this.model = model;
    this.onState = onState;
    this.now = now;
    /** @type {State} */
    this.state = JSON.parse(model.get("_shown"));
    model.on("change:_shown", this.receive);
    // Some hosts throw here, and then we go by the answers alone.
    Promise.resolve()
      .then(() => model.widget_manager?.get_model(this.state.model))
      .then((own) => Object.assign(this, { own }))
      .catch(() => {});
  }

  /** @type {{comm_live?: boolean} | undefined} */
  own;

  close() {
    this.model.off("change:_shown", this.receive);
  }

  /** The requests that the kernel has not yet answered, oldest first. */
  get unanswered() {
    return this.inFlight ? [this.inFlight, ...this.queue] : this.queue;
  }

  /** Of the waiting steps of one gesture, only the newest is kept. @param {Request} request */
  send(request) {
    const [command, last] = [request.command, this.queue.at(-1)?.command];
    if (command.gesture && command.gesture === last?.gesture) this.queue.pop();
    this.queue.push(request);
    this.flush();
  }

  flush() {
    const request = !this.inFlight && this.status !== "gone" && this.queue.shift();
    if (!request) return;
    this.inFlight = { ...request, number: ++this.count, sentAt: this.now(), resendAt: 0 };
    this.transmit(this.inFlight);
  }

  /** Safe to repeat: the kernel carries out each numbered command once. @param {Sent} sent */
  transmit(sent) {
    const { command, data, number, sentAt } = sent;
    sent.resendAt = this.now() + Math.max(RESEND_MS, this.now() - sentAt);
    this.model.send({ ...command, view: this.name, number }, undefined, data ? [data] : []);
  }

  receive = () => {
    this.state = JSON.parse(this.model.get("_shown"));
    const answer = this.state.answers[this.name];
    const answered = answer?.number === this.inFlight?.number ? this.inFlight : null;
    if (answered) this.inFlight = null;
    if (answered && !answer.error) answered.done?.();
    this.flush();
    this.onState(answered, answered ? answer.error : "");
  };

  /** Call often. It sends no heartbeat, which would keep an idle Binder session from ending. */
  watch() {
    const [kernel, now] = [this.model.widget_manager?.kernel, this.now()];
    const isLost =
      kernel === null || kernel?.isDisposed || /dead|restarting/.test(kernel?.status ?? "");
    const isCutOff = kernel && kernel.connectionStatus !== "connected";
    const waited = now - (this.inFlight?.sentAt ?? now);
    if (isLost || isCutOff || this.own?.comm_live === false) this.status = "gone";
    else if (!kernel && waited > SILENT_MS) this.status = "silent";
    else this.status = waited > SLOW_MS ? "busy" : "live";
    // A command or its answer can be lost with the connection.
    const mayBeLost = this.status !== "gone" && kernel?.status !== "busy";
    if (mayBeLost && this.inFlight && now > this.inFlight.resendAt) this.transmit(this.inFlight);
    this.flush();
  }
}
