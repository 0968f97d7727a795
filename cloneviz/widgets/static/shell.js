// The frame of every widget. All that comes and goes floats above it, so that nothing shifts.

/** @import { AnyStore, Model } from "./protocol" */
import { clamp, Refusal } from "./basics.js";
import { div, focusIn, html, set, show } from "./dom.js";

const NOTICE_WIDTH = 420;

/** @template {AnyStore} Store */
export class Shell {
  /** @type {((state: Store["state"]) => void)[]} */
  drawers = [];
  /** @type {(() => void)[]} */
  cleanups = [];
  /** Where the focus goes when what had it is removed. */
  refocus = () => this.root.focus({ preventScroll: true });

  /** @param {Store} store @param {HTMLElement} el */
  constructor(store, el) {
    this.store = store;
    this.notice = html("div", { class: "cv-notice cv-float", role: "alert", hidden: true });
    this.notice.addEventListener("click", () => show(this.notice, false));
    this.root = html("div", { class: "cv-root mathjax_ignore", tabindex: -1 }, this.notice);
    el.classList.add("cv-holder");
    el.append(div("cv-frame", this.root));
    this.cleanups.push(keepKeys(this.root));
    for (const endOfGesture of ["pointerup", "keyup"]) {
      this.root.addEventListener(endOfGesture, () => store.catchUp());
    }
  }

  /** @returns {Store["state"]} */
  get state() {
    return this.store.state;
  }

  /** Draws for the first time. Returns what anywidget calls when the view goes. @param {Model} model */
  start(model) {
    const listener = (error, cause) => {
      if (error) this.tell(error, cause);
      this.draw();
    };
    this.store.listeners.add(listener);
    const stopListening = this.store.line.listen(model);
    return () => {
      stopListening();
      this.store.listeners.delete(listener);
      for (const cleanup of this.cleanups) cleanup();
    };
  }

  /** @param {(state: Store["state"]) => void} drawer */
  onDraw(drawer) {
    this.drawers.push(drawer);
  }

  draw() {
    const hadFocus = focusIn(this.root);
    for (const drawer of this.drawers) drawer(this.state);
    const { line, isInStep } = this.store;
    set(this.root, {
      "data-kernel": line.status,
      "data-in-step": `${isInStep}`,
      "aria-busy": `${!isInStep && line.status === "live"}`,
    });
    // Or the next key would go to the notebook, where "m" and "d" destroy the cell.
    const focused = focusIn(this.root);
    if (hadFocus && (!focused || focused.closest("[hidden]"))) this.refocus();
  }

  /**
   * Does what the reader asked for, or says beside its cause why not. Returns whether it was done.
   * @param {Parameters<Store["apply"]>[0]} action @param {Element} [cause] @param {string} [gesture]
   */
  act(action, cause, gesture) {
    show(this.notice, false);
    try {
      this.store.apply(action, { cause, gesture });
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.tell(error.message, cause);
      this.draw();
      return false;
    }
  }

  undo() {
    show(this.notice, false);
    this.store.undo();
  }

  /**
   * Shows a message just below its cause.
   * @param {string} text @param {Element} [cause] @param {"problem" | "news"} kind
   */
  tell(text, cause, kind = "problem") {
    const outer = this.root.getBoundingClientRect();
    const seen = cause?.closest("[hidden]")?.parentElement ?? cause ?? this.root;
    const { left, top, height } = seen.getBoundingClientRect();
    set(this.notice, { text, "data-kind": kind });
    show(this.notice, true);
    const x = clamp(left - outer.left, 8, Math.max(8, outer.width - NOTICE_WIDTH - 8));
    set(this.notice, { style: `left:${x}px;max-width:min(${NOTICE_WIDTH}px,95%)` });
    const y = top - outer.top + Math.min(height, 40) + 4;
    this.notice.style.top = `${clamp(y, 4, outer.height - this.notice.offsetHeight - 4)}px`;
  }

  /** Adds a quiet line in the corner, which shows whenever `read` has something to say. */
  showStatus(read) {
    const node = html("div", { class: "cv-status cv-float", role: "status" });
    this.onDraw(() => set(node, { text: read(this.store.line.status) ?? "" }));
    this.root.append(node);
  }
}

/**
 * The host gets no key pressed in a widget, but for running the cell and saving. JupyterLab hears
 * a key after the widget does; Notebook 7 hears it before, and looks for a mark on its target.
 */
function keepKeys(root) {
  const isForHost = (event) =>
    (event.key.toLowerCase() === "s" && (event.ctrlKey || event.metaKey)) ||
    (event.key === "Enter" && event.shiftKey && !event.target.matches("textarea"));
  const mark = (event) =>
    root.contains(event.target) &&
    event.target.toggleAttribute("data-lm-suppress-shortcuts", !isForHost(event));
  window.addEventListener("keydown", mark, true);
  root.addEventListener("keydown", (event) => isForHost(event) || event.stopPropagation());
  return () => window.removeEventListener("keydown", mark, true);
}

/** Whether a key is meant for the field or the menu that has the focus. @param {Event} event */
export function isForControl(event) {
  const target = /** @type {Element} */ (event.target);
  return target.closest("input, select, textarea, .cv-dialog, .cv-menu-holder[data-open]") !== null;
}

/** While the reader is typing, these keys are the browser's own. @param {KeyboardEvent} event */
export function historyKey({ key, target, ctrlKey, metaKey, shiftKey }) {
  const isTyping = /** @type {Element} */ (target).matches("[data-typing], textarea");
  if (isTyping || !(ctrlKey || metaKey)) return undefined;
  return { z: shiftKey ? "redo" : "undo", y: "redo" }[key.toLowerCase()];
}
