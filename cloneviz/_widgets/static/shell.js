// The frame of every widget. Its size is fixed, and all that comes and goes floats above it.

/** @import { Command, Model, Shown } from "./protocol" */
/** @import { Request, Sent } from "./link.js" */
import { clamp } from "./basics.js";
import { div, download, html, set, show } from "./dom.js";
import { Link } from "./link.js";

const NOTICE_WIDTH = 420;

/** @template {Shown} State */
export class Shell {
  /** @type {((state: State) => void)[]} */
  drawers = [];
  /** @type {((answered: Sent | null) => void)[]} */
  listeners = [];
  /** @type {(() => void)[]} */
  cleanups = [];
  /** Where the focus goes when what had it is removed. */
  refocus = () => this.root.focus({ preventScroll: true });

  /** @param {Model} model @param {HTMLElement} el */
  constructor(model, el) {
    this.notice = html("div", { class: "cv-notice cv-float", role: "alert", hidden: true });
    this.notice.addEventListener("click", () => show(this.notice, false));
    this.busy = html("div", { class: "cv-busy cv-float", role: "status", hidden: true });
    this.busy.textContent = "The kernel is busy. What you do will follow, in order.";
    this.advice = html("div", { class: "cv-advice cv-float", role: "status", hidden: true });
    this.root = html("div", { class: "cv-root mathjax_ignore", tabindex: -1 });
    this.root.append(this.notice, this.busy, this.advice);
    el.append(div("cv-frame", this.root));
    this.cleanups.push(keepKeys(this.root));

    /** @type {Link<State>} */
    this.link = new Link(model, (answered, error) => {
      if (error) this.tell(error, answered?.cause);
      this.draw();
      for (const listener of this.listeners) listener(answered);
    });
    const save = (message, buffers) => {
      if (message.view === this.link.name) download(message.download, buffers[0]);
    };
    model.on("msg:custom", save);
    const timer = setInterval(() => this.watch(), 400);
    this.cleanups.push(() => {
      clearInterval(timer);
      model.off("msg:custom", save);
      this.link.close();
    });
  }

  get state() {
    return this.link.state;
  }

  /** Draws for the first time, and returns what anywidget calls when the view goes. */
  start() {
    this.draw();
    return () => {
      for (const cleanup of this.cleanups) cleanup();
    };
  }

  /** @param {(state: State) => void} drawer */
  onDraw(drawer) {
    this.drawers.push(drawer);
  }

  draw() {
    const hadFocus = this.root.matches(":focus-within");
    for (const drawer of this.drawers) drawer(this.state);
    set(this.root, { "aria-busy": `${this.link.unanswered.length > 0}` });
    // Or the next key would go to the notebook, where "m" and "d" destroy the cell.
    const focused = this.root.querySelector(":focus");
    const isLost = focused ? focused.closest("[hidden]") : !this.root.matches(":focus");
    if (hadFocus && isLost) this.refocus();
  }

  /**
   * Sends what the reader asked for.
   * @param {Command} command @param {Element} [cause] @param {Partial<Request>} [more]
   */
  act(command, cause, more) {
    show(this.notice, false);
    this.link.send({ command, cause, ...more });
    this.draw();
  }

  /** @param {Command} command @param {Blob} blob @param {Element} cause */
  async upload(command, blob, cause, done = () => {}) {
    const [size, limit] = [blob.size / 1e6, this.state.uploadLimit / 1e6];
    if (size <= limit) return this.act(command, cause, { data: await blob.arrayBuffer(), done });
    const advice = "Open the file from Python.";
    this.tell(
      `That is ${size.toFixed(1)} MB, and the page takes up to ${limit} MB. ${advice}`,
      cause,
    );
  }

  /** Whether the kernel has yet to answer something that this control sent. */
  awaits(control) {
    return this.link.unanswered.some(({ cause }) => cause === control);
  }

  /** Shows a message just below its cause. @param {string} text @param {Element} [cause] */
  tell(text, cause) {
    const outer = this.root.getBoundingClientRect();
    const seen = cause?.closest("[hidden]")?.parentElement ?? cause ?? this.root;
    const { left, top, height } = seen.getBoundingClientRect();
    this.notice.textContent = text;
    show(this.notice, true);
    const x = clamp(left - outer.left, 8, Math.max(8, outer.width - NOTICE_WIDTH - 8));
    set(this.notice, { style: `left:${x}px;max-width:min(${NOTICE_WIDTH}px,95%)` });
    const y = top - outer.top + Math.min(height, 40) + 4;
    this.notice.style.top = `${clamp(y, 4, outer.height - this.notice.offsetHeight - 4)}px`;
  }

  /** Whether the kernel is, or may be, gone. */
  get isCutOff() {
    return ["gone", "silent"].includes(this.link.status);
  }

  watch() {
    const before = this.link.status;
    this.link.watch();
    set(this.root, { "data-kernel": this.link.status });
    show(this.busy, this.link.status === "busy");
    show(this.advice, this.isCutOff);
    if (this.link.status !== before) this.draw();
  }
}

/**
 * The host gets no key pressed in a widget, but for running the cell and saving. JupyterLab hears
 * a key after the widget does; Notebook 7 hears it before, and looks for a mark on its target.
 */
function keepKeys(root) {
  const isForHost = ({ key, ctrlKey, metaKey, shiftKey, target }) =>
    (key === "s" && (ctrlKey || metaKey)) ||
    (key === "Enter" && shiftKey && !target.matches("textarea"));
  const mark = (event) =>
    root.contains(event.target) &&
    event.target.toggleAttribute("data-lm-suppress-shortcuts", !isForHost(event));
  window.addEventListener("keydown", mark, true);
  root.addEventListener("keydown", (event) => isForHost(event) || event.stopPropagation());
  return () => window.removeEventListener("keydown", mark, true);
}

/** How to get a kernel again, wherever the widget runs. */
export function waysBack() {
  const way = (place, how) => html("li", {}, html("b", {}, place), how);
  return html(
    "ul",
    {},
    way("In a notebook: ", "choose Run ▸ Run All Cells, so that the imports run too."),
    way("On Binder, if that does nothing: ", "launch again from the link, and run all cells."),
    way("In the app: ", "reload the page."),
  );
}

/** Whether a key is meant for the field that has the focus. @param {KeyboardEvent} event */
export function isForField(event) {
  return /** @type {Element} */ (event.target).matches("input, select, textarea");
}

/** @param {KeyboardEvent} event */
export function isUndoKey(event) {
  const isTyping = /** @type {Element} */ (event.target).matches("input[type=text], textarea");
  return event.key === "z" && (event.ctrlKey || event.metaKey) && !isTyping;
}
