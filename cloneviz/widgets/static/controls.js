// Controls. Each acts when the reader uses it, and otherwise only shows the state. None writes a
// value back, so none can round or clip what the state holds.

/** @import { AnyStore } from "./protocol" */
/** @import { Shell } from "./shell.js" */
import { brief, shorten, uniqueName } from "./basics.js";
import { div, html, join, set, show } from "./dom.js";

/** @param {string} text @param {string} title @param {(node: HTMLElement) => void} action */
export function button(text, title, action) {
  const node = html("button", { type: "button", title }, text);
  node.addEventListener("click", () => node.ariaDisabled === "true" || action(node));
  return node;
}

/** @param {string} text @param {Node[]} controls */
export function labelled(text, ...controls) {
  return html("label", { class: "cv-labelled" }, html("span", {}, text), ...controls);
}

/** @template {AnyStore} Store @typedef {Parameters<Store["apply"]>[0]} Action */

/** @template {AnyStore} Store */
export class Controls {
  /** @param {Shell<Store>} shell */
  constructor(shell) {
    this.shell = shell;
    this.picker = html("input", { type: "file", hidden: true });
  }

  /** @param {string} text @param {string} title @param {() => Action<Store>} action */
  button(text, title, action) {
    return button(text, title, (node) => this.shell.act(action(), node));
  }

  undo() {
    const node = button("Undo", "Take back the last change (Ctrl+Z)", () => this.shell.undo());
    // We do not set `disabled`, because that would drop the focus.
    this.shell.onDraw(() => set(node, { "aria-disabled": `${!this.shell.store.canUndo}` }));
    return node;
  }

  /**
   * A list. `read` gives its options as [value, text], and the value to show.
   * @param {string} name
   * @param {(state: Store["state"]) => {options: string[][], value: string}} read
   * @param {(value: string) => Action<Store>} action
   */
  choice(name, read, action) {
    const node = html("select", { "aria-label": name });
    node.addEventListener("change", () => this.shell.act(action(node.value), node));
    this.shell.onDraw((state) => {
      const { options, value } = read(state);
      const update = (node, option) =>
        set(node, { value: option[0], text: shorten(option[1], 44) });
      join(
        node,
        options,
        ([key]) => key,
        () => html("option"),
        update,
      );
      if (!this.shell.store.awaits(node) && node.value !== value) node.value = value;
    });
    return node;
  }

  /**
   * A box to type in. `aim` is called as typing starts, so the text goes to what was shown then.
   * @param {string} name
   * @param {(state: Store["state"]) => string} read
   * @param {() => (text: string) => Action<Store>} aim
   */
  field(name, read, aim) {
    const node = html("input", { type: "text", "aria-label": name, spellcheck: "false" });
    /** @type {((text: string) => Action<Store>) | null} */
    let action = null;
    const finish = (isMeant) => {
      const typed = isMeant && action?.(node.value);
      action = null;
      set(node, { "data-typing": false });
      if (typed) this.shell.act(typed, node);
    };
    node.addEventListener("input", () => {
      action ??= aim();
      set(node, { "data-typing": true });
    });
    node.addEventListener("blur", () => finish(true));
    node.addEventListener("keydown", ({ key, isComposing }) => {
      if (!isComposing && (key === "Enter" || key === "Escape")) finish(key === "Enter");
      if (key === "Escape") this.shell.draw();
    });
    this.shell.onDraw((state) => {
      const text = read(state);
      if (!action && !this.shell.store.awaits(node) && node.value !== text) node.value = text;
    });
    return node;
  }

  /**
   * Each pull is one gesture.
   * @param {string} name
   * @param {(state: Store["state"]) => {min: number, max: number, step: number, value: number}} read
   * @param {(value: number) => Action<Store>} action
   */
  slider(name, read, action) {
    const node = html("input", { type: "range", "aria-label": name });
    let gesture = "";
    node.addEventListener("input", () => {
      gesture ||= uniqueName();
      this.shell.act(action(node.valueAsNumber), node, gesture);
    });
    for (const end of ["change", "pointerup", "blur"]) {
      node.addEventListener(end, () => {
        gesture = "";
      });
    }
    this.shell.onDraw((state) => {
      if (gesture || this.shell.store.awaits(node)) return;
      const { value, ...range } = read(state);
      set(node, range);
      if (node.valueAsNumber !== value) node.valueAsNumber = value;
    });
    return node;
  }

  /**
   * r, on a log scale between two powers of ten, with a box for any other.
   * @param {(state: Store["state"]) => {r: number, ends: number[], name?: string}} read
   * @param {(r: number | string) => Action<Store>} action
   */
  radius(read, action) {
    const range = (state) => {
      const { r, ends } = read(state);
      const value = Math.log10(r);
      const [min, max] = [Math.min(value, ...ends), Math.max(value, ...ends)];
      return { min, max, step: 0.025, value };
    };
    // Three digits, so that each step of an arrow key makes a difference.
    const slider = this.slider("r", range, (log) => action(+(10 ** log).toPrecision(3)));
    const text = (state) => brief(+read(state).r.toPrecision(12));
    const field = this.field("Value of r", text, () => (typed) => action(asNumber(typed)));
    const symbol = html("i");
    this.shell.onDraw((state) => {
      const { name = "r" } = read(state);
      set(symbol, { text: name });
      set(slider, { "aria-label": name });
      set(field, { "aria-label": `Value of ${name}` });
    });
    return div("cv-labelled cv-radius", symbol, div("cv-slider", slider), field);
  }

  /** @param {string} accept @param {number} mostBytes @param {(file: File, cause: Element) => void} use */
  file(text, title, accept, mostBytes, use) {
    // All the buttons of a widget share one picker, which serves the one that was pressed last.
    const { picker } = this;
    const node = button(text, title, () => {
      claimPicker();
      picker.click();
    });
    const onchange = () => {
      const file = picker.files?.[0];
      if (file && file.size > mostBytes) {
        const [size, limit] = [(file.size / 1e6).toFixed(1), mostBytes / 1e6];
        this.shell.tell(`That file has ${size} MB, and the page takes up to ${limit} MB.`, node);
      } else if (file) use(file, node);
      picker.value = "";
    };
    const claimPicker = () => Object.assign(picker, { accept, onchange });
    if (!picker.onchange) this.shell.root.append(claimPicker());
    return node;
  }

  /** A button that opens these items. @param {Node[]} items */
  menu(...items) {
    const list = html("div", { class: "cv-menu cv-float", hidden: true }, ...items);
    const toggle = (isOpen) => {
      if (!isOpen && list.matches(":focus-within")) opener.focus({ preventScroll: true });
      show(list, isOpen);
      set(node, { "data-open": isOpen });
      set(opener, { "aria-expanded": `${isOpen}` });
    };
    const opener = button("Menu ▾", "More things to do", () => toggle(list.hidden));
    const node = div("cv-menu-holder", opener, list);
    const target = (event) => /** @type {Element} */ (event.target);
    list.addEventListener("click", (event) => target(event).closest("button") && toggle(false));
    // A list that is changed by arrow keys stays open for the next one.
    list.addEventListener("change", () => list.matches(":hover") && toggle(false));
    node.addEventListener("keydown", (event) => {
      if (event.key === "Escape") toggle(false);
      else if (!list.hidden && !target(event).matches("select")) walkThrough(list, event);
    });
    const closeUnlessInside = (event) => event.composedPath().includes(node) || toggle(false);
    for (const name of ["pointerdown", "focusin"]) {
      document.addEventListener(name, closeUnlessInside, true);
      this.shell.cleanups.push(() => document.removeEventListener(name, closeUnlessInside, true));
    }
    toggle(false);
    return node;
  }
}

/** The arrow keys take the focus from one item of a menu to the next. @param {KeyboardEvent} event */
function walkThrough(menu, event) {
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const buttons = [...menu.querySelectorAll("button")];
  buttons.at((buttons.indexOf(event.target) + step) % buttons.length).focus();
}

/** What is no number stays text, so that the refusal can quote it. @param {string} typed */
export function asNumber(typed) {
  const number = Number(typed.replace(/^(\d+),(\d{1,2})$/, "$1.$2"));
  return typed.trim() && Number.isFinite(number) ? number : typed;
}
