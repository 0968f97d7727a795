// The line to the kernel. It delivers the newest message, and knows whether Python is there.
// Its other end is base.py.

/** @import { Model, Shown } from "./protocol" */
import { uniqueName } from "./basics.js";

const SLOW_MS = 1500;
const SILENT_MS = 10_000;
const RESEND_MS = 3000;
const WATCH_EVERY_MS = 400;

/**
 * "silent" is for a host that does not say whether the kernel is busy or gone. "absent" is for a
 * page that never had a kernel, such as an exported one.
 * @typedef {"live" | "busy" | "silent" | "gone" | "absent"} Status
 */

/** @template {Shown} Published */
export class Line {
  name = uniqueName();
  count = 0;
  /** @type {Status} */
  status = "live";
  /** @type {{content: object, buffers: ArrayBuffer[], since: number, dueAt: number} | null} */
  unanswered = null;
  /** The host's own model, which knows whether it is connected. @type {{comm_live?: boolean}=} */
  hostModel;

  /**
   * `onNews` is called when Python publishes or the status changes. It is given the receipt, if
   * that has just come for the newest message.
   * @param {Model} model @param {(receipt?: {error: string}) => void} onNews
   */
  constructor(model, onNews, now = () => performance.now()) {
    this.model = model;
    this.onNews = onNews;
    this.now = now;
    /** @type {Published} */
    this.shown = JSON.parse(model.get("_shown"));
  }

  /** Listens for as long as a view is on the page. Returns how to stop. @param {Model} model */
  listen(model) {
    const receive = () => this.receive();
    model.on("change:_shown", receive);
    const timer = setInterval(() => this.watch(), WATCH_EVERY_MS);
    this.receive();
    Promise.resolve()
      .then(() => model.widget_manager?.get_model(this.shown.model))
      .then((hostModel) => {
        this.hostModel = hostModel;
        this.watch();
      })
      .catch(() => {}); // Some hosts throw here, and then we go by the receipts alone.
    return () => {
      clearInterval(timer);
      model.off("change:_shown", receive);
    };
  }

  get isWaiting() {
    return this.unanswered !== null;
  }

  /** Whether an answer can be expected, sooner or later. */
  get hasPython() {
    return this.status === "live" || this.status === "busy";
  }

  /** A message takes the place of any unanswered one. @param {ArrayBuffer[]} buffers */
  send(message, buffers = []) {
    const content = { ...message, page: this.name, number: ++this.count };
    this.unanswered = { content, buffers, since: this.unanswered?.since ?? this.now(), dueAt: 0 };
    this.watch();
  }

  receive() {
    this.shown = JSON.parse(this.model.get("_shown"));
    const receipt = this.shown.receipts[this.name];
    const isAnswer = this.isWaiting && receipt?.number === this.count;
    if (isAnswer) this.unanswered = null;
    this.status = this.findStatus();
    this.onNews(isAnswer ? receipt : undefined);
  }

  /** It sends no heartbeat, which would keep an idle Binder session from ending. */
  watch() {
    const before = this.status;
    this.status = this.findStatus();
    this.transmitIfDue();
    if (this.status !== before) this.onNews();
  }

  /** @returns {Status} */
  findStatus() {
    const kernel = this.model.widget_manager?.kernel;
    if (this.hostModel?.comm_live === false) return kernel === undefined ? "absent" : "gone";
    if (kernel === null || (kernel && !isWithinReach(kernel))) return "gone";
    const waited = this.unanswered ? this.now() - this.unanswered.since : 0;
    if (!kernel && waited > SILENT_MS) return "silent";
    return waited > SLOW_MS ? "busy" : "live";
  }

  /** A message can be lost with the connection. Python handles each number once, so we repeat. */
  transmitIfDue() {
    const { unanswered, status } = this;
    if (!unanswered || status === "gone" || status === "absent") return;
    const [isRepeat, now] = [unanswered.dueAt > 0, this.now()];
    const isBusy = this.model.widget_manager?.kernel?.status === "busy";
    if (isRepeat && (isBusy || now < unanswered.dueAt)) return;
    unanswered.dueAt = now + Math.max(RESEND_MS, now - unanswered.since);
    this.model.send(unanswered.content, undefined, unanswered.buffers);
  }
}

function isWithinReach({ isDisposed, status, connectionStatus }) {
  return !isDisposed && !/dead|restarting/.test(status) && connectionStatus === "connected";
}
