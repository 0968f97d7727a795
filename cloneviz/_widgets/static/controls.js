// Controls. Each sends a command when the reader uses it, and otherwise only shows the state:
// none writes a value back, so none can round or clip what the kernel holds.

/** @import { Command, Shown } from "./protocol" */
/** @import { Shell } from "./shell.js" */
import { shorten, uniqueName } from "./basics.js";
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

/** @template {Shown} State */
export class Controls {
  /** @param {Shell<State>} shell */
  constructor(shell) {
    this.shell = shell;
  }

  /** @param {string} text @param {string} title @param {() => Command} command */
  button(text, title, command) {
    return button(text, title, (node) => this.shell.act(command(), node));
  }

  undo() {
    const node = this.button("Undo", "Take back the last change (Ctrl+Z)", () => ({ do: "undo" }));
    this.shell.onDraw(({ canUndo }) => {
      // Not `disabled`, which would drop the focus.
      set(node, { "aria-disabled": `${!canUndo && !this.shell.link.unanswered.length}` });
    });
    return node;
  }

  /**
   * A list. `read` gives its options as [value, text], and the value to show.
   * @param {string} name
   * @param {(state: State) => {options: string[][], value: string}} read
   * @param {(value: string) => Command} command
   */
  choice(name, read, command) {
    const node = html("select", { "aria-label": name });
    node.addEventListener("change", () => this.shell.act(command(node.value), node));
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
      if (!this.shell.awaits(node) && node.value !== value) node.value = value;
    });
    return node;
  }

  /**
   * A box to type in. `aim` is called as typing starts, so the text goes to what was shown then.
   * @param {string} name
   * @param {(state: State) => string} read
   * @param {() => (text: string) => Command} aim
   */
  field(name, read, aim) {
    const node = html("input", { type: "text", "aria-label": name, spellcheck: "false" });
    /** @type {((text: string) => Command) | null} */
    let command = null;
    const finish = (isMeant) => {
      const typed = isMeant && command?.(node.value);
      command = null;
      if (typed) this.shell.act(typed, node);
    };
    node.addEventListener("input", () => {
      command ??= aim();
    });
    node.addEventListener("blur", () => finish(true));
    node.addEventListener("keydown", ({ key, isComposing }) => {
      if (!isComposing && (key === "Enter" || key === "Escape")) finish(key === "Enter");
      if (key === "Escape") this.shell.draw();
    });
    this.shell.onDraw((state) => {
      const text = read(state);
      if (!command && !this.shell.awaits(node) && node.value !== text) node.value = text;
    });
    return node;
  }

  /**
   * Each pull is one gesture.
   * @param {string} name
   * @param {(state: State) => {min: number, max: number, step: number, value: number}} read
   * @param {(value: number) => Command} command
   */
  slider(name, read, command) {
    const node = html("input", { type: "range", "aria-label": name });
    let gesture = "";
    node.addEventListener("input", () => {
      gesture ||= uniqueName();
      this.shell.act({ ...command(node.valueAsNumber), gesture }, node);
    });
    for (const end of ["change", "pointerup", "blur"]) {
      node.addEventListener(end, () => {
        gesture = "";
      });
    }
    this.shell.onDraw((state) => {
      if (gesture || this.shell.awaits(node)) return;
      const { value, ...range } = read(state);
      set(node, range);
      if (node.valueAsNumber !== value) node.valueAsNumber = value;
    });
    return node;
  }

  /**
   * r, on a log scale about its usual value, with a box for any other.
   * @param {(state: State) => {r: number, usualR: number}} read
   * @param {(r: number | string) => Command} command
   */
  radius(read, command) {
    const range = (state) => {
      const { r, usualR } = read(state);
      const [value, usual] = [Math.log10(r), Math.log10(usualR)];
      const [min, max] = [Math.min(value, usual - 1.5), Math.max(value, usual + 1.5)];
      return { min, max, step: 0.025, value };
    };
    // Three digits, so that each step of an arrow key makes a difference.
    const slider = this.slider("r", range, (log) => command(+(10 ** log).toPrecision(3)));
    const text = (state) => `${+read(state).r.toPrecision(12)}`;
    const field = this.field("Value of r", text, () => (typed) => command(asNumber(typed)));
    return div("cv-labelled cv-radius", html("i", {}, "r"), slider, field);
  }

  /** @param {string} accept @param {(file: File) => Command} command */
  file(text, title, accept, command) {
    const input = html("input", { type: "file", accept, hidden: true });
    const node = button(text, title, () => input.click());
    input.addEventListener("change", () => {
      const file = input.files?.[0];
      if (file) this.shell.upload(command(file), file, node);
      input.value = "";
    });
    this.shell.root.append(input);
    return node;
  }

  /** A button that opens these items. @param {Node[]} items */
  menu(...items) {
    const list = html("div", { class: "cv-menu cv-float", hidden: true }, ...items);
    const toggle = (isOpen) => {
      if (!isOpen && list.matches(":focus-within")) opener.focus({ preventScroll: true });
      show(list, isOpen);
      set(opener, { "aria-expanded": `${isOpen}` });
    };
    const opener = button("Menu ▾", "More things to do", () => toggle(list.hidden));
    const node = div("cv-menu-holder", opener, list);
    const target = (event) => /** @type {Element} */ (event.target);
    list.addEventListener("click", (event) => target(event).closest("button") && toggle(false));
    // A list that is changed by arrow keys stays open for the next one.
    list.addEventListener("change", () => list.matches(":hover") && toggle(false));
    node.addEventListener("keydown", ({ key }) => key === "Escape" && toggle(false));
    for (const name of ["pointerdown", "focusin"]) {
      this.shell.root.addEventListener(name, (e) => node.contains(target(e)) || toggle(false));
    }
    toggle(false);
    return node;
  }
}

/** What is no number stays text, for the kernel to refuse by name. @param {string} typed */
export function asNumber(typed) {
  const number = Number(typed.replace(/^(\d+),(\d{1,2})$/, "$1.$2"));
  return typed.trim() && Number.isFinite(number) ? number : typed;
}
