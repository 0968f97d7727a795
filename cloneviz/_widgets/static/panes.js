// One rule's part of the widget: its name and settings, its picture and its bars.

/** @import { Row, ShownScene } from "./protocol" */
/** @import { Controls } from "./controls.js" */
/** @import { Content } from "./stage.js" */
import { Bars } from "./bars.js";
import { div, html, set, show } from "./dom.js";
import { barRows } from "./rows.js";
import { Stage } from "./stage.js";

export class PaneView {
  room = 6; // Rows of bars that fit.

  /**
   * @param {Controls<ShownScene>} controls @param {number} side @param {Content} content
   * @param {Map<number, boolean>} wishes Which families the reader opened or folded.
   * @param {() => void} onDrop
   */
  constructor(controls, side, content, wishes, onDrop) {
    const { shell } = controls;
    this.wishes = wishes;
    this.stage = new Stage(content, (command) => shell.act(command, this.stage.node), onDrop);
    /** @type {Row[]} */
    this.rows = [];
    this.bars = new Bars((key) => {
      if (typeof key === "number") return shell.act({ do: "select", id: key });
      wishes.set(+key.split(" ")[1], !this.rows.find((row) => row.key === key)?.isOpen);
      shell.draw();
    });
    // After a click on a bar, the arrow keys move its point.
    this.bars.node.addEventListener("pointerup", () => setTimeout(shell.refocus));
    this.title = div("cv-title");
    this.settings = div("cv-settings");
    this.key = div("cv-key");
    this.problem = div("cv-problem");
    const swatch = (depth) => html("span", { style: `--depth:${1 - 0.87 ** depth}` }, `${depth}`);
    this.depths = div("cv-depths", "depth ", ...[1, 2, 3, 4].map(swatch));
    const has = (name) => shell.state.choices && shell.state.controls.includes(name);
    const rules = has("rules") ? [ruleList(controls, side)] : [];
    const nu = has("nu") ? [nuList(controls, side)] : [];
    const norm = has("norm") ? [normList(controls, side)] : [];
    const heading = div(
      "cv-heading",
      ...rules,
      this.title,
      ...nu,
      ...norm,
      this.settings,
      this.depths,
    );
    const beside = div("cv-side", this.problem, this.bars.node, this.key);
    this.node = div("cv-pane", heading, this.stage.node, beside);

    const resizing = new ResizeObserver(([{ contentRect }]) => {
      const row = Number.parseFloat(getComputedStyle(this.bars.node).gridAutoRows);
      this.room = Math.floor(contentRect.height / row) || this.room;
      shell.draw();
    });
    resizing.observe(this.bars.node);
    shell.cleanups.push(
      () => resizing.disconnect(),
      () => this.stage.resizing.disconnect(),
    );
  }

  /** @param {Content} content */
  list({ scene, pane }) {
    this.rows = barRows(scene, pane, this.room, this.wishes);
    return this.rows;
  }

  /** Draws the picture, and the rows last listed. @param {Content} content */
  draw(content, scale) {
    const { pane, scene } = content;
    const isFlat = scene.points[0].at.length < 3; // Then the lists say all that the settings do.
    set(this.title, { text: pane.title });
    set(this.settings, { text: pane.settings, title: pane.settings, "data-flat": isFlat });
    show(this.depths, pane.picture === "discs");
    set(this.problem, { text: pane.problem });
    this.stage.draw(content);
    this.bars.draw(this.rows, scale);
    const key = [
      `Bars run to ${+scale.toFixed(3)}; │ is the uniform weight.`,
      pane.error > 1e-4 ? `Estimated, to ±${pane.error.toPrecision(1)}.` : "",
      pane.estimates ? "◆ is the estimate, with its 95% error bar." : "",
    ];
    set(this.key, { text: pane.weights ? key.join(" ").trim() : "" });
  }
}

/** @param {Controls<ShownScene>} controls */
function ruleList(controls, side) {
  const list = controls.choice(
    side ? "Second rule" : "Rule",
    ({ choices, panes }) => {
      const rules = (choices?.rules ?? []).map((title, k) => [`${k}`, title]);
      const options = side ? [...rules, ["", "(no second rule)"]] : rules;
      return { options, value: `${panes[side]?.choice ?? ""}` };
    },
    (value) => ({ do: "set_rule", side, choice: value === "" ? null : +value }),
  );
  list.classList.add("cv-title");
  return list;
}

/** @param {Controls<ShownScene>} controls */
function nuList(controls, side) {
  const list = controls.choice(
    "ν",
    ({ choices, panes }) => {
      const value = `${panes[side]?.nu}`;
      const options = Object.entries(choices?.nu ?? {}).map(([name, nu]) => [
        `${nu}`,
        `ν: ${name}`,
      ]);
      if (!options.some(([nu]) => nu === value)) options.push([value, `ν: Beta(${value})`]);
      show(list, panes[side]?.nu);
      return { options, value };
    },
    (value) => ({ do: "set_nu", nu: value.split(",").map(Number) }),
  );
  list.classList.add("cv-nu");
  return list;
}

/** @param {Controls<ShownScene>} controls */
function normList(controls, side) {
  const options = [
    ["2", "discs"],
    ["1", "diamonds"],
    ["inf", "squares"],
  ];
  const list = controls.choice(
    "Shape of the balls",
    ({ panes }) => {
      show(list, panes[side]?.hasBalls);
      return { options, value: `${panes[side]?.norm}` };
    },
    (value) => ({ do: "set_norm", norm: value === "inf" ? value : +value }),
  );
  list.classList.add("cv-norm");
  return list;
}
