// One rule's part of the widget: its name and settings, its picture and its bars.

/** @import { Row, SceneControls } from "./protocol" */
/** @import { Content } from "./stage.js" */
import { Bars, errorScaleFor } from "./bars.js";
import { div, html, set, show } from "./dom.js";
import { select } from "./edits.js";
import { editing } from "./figure.js";
import { shadeAtDepth } from "./pictures.js";
import { barRows } from "./rows.js";
import { normList, nuList, ruleList } from "./rule_lists.js";
import { Stage } from "./stage.js";

export class PaneView {
  room = 6; // Rows of bars that fit.
  /** @type {Row[]} */
  rows = [];

  /**
   * @param {SceneControls} controls @param {number} side
   * @param {Map<number, boolean>} wishes Which families the reader opened or folded.
   */
  constructor(controls, side, wishes) {
    const { shell } = controls;
    this.wishes = wishes;
    this.stage = new Stage(shell);
    this.bars = new Bars((key) => {
      if (typeof key === "number") return shell.act(editing(select, key));
      wishes.set(+key.split(" ")[1], !this.rows.find((row) => row.key === key)?.isOpen);
      shell.draw();
    });
    this.bars.node.classList.toggle("cv-with-estimates", Boolean(shell.store.setup.hasDarts));
    // After a click on a bar, the arrow keys move its point.
    this.bars.node.addEventListener("pointerup", () => setTimeout(shell.refocus));
    this.title = div("cv-title");
    this.settings = div("cv-settings");
    this.key = div("cv-key");
    this.problem = div("cv-problem");
    this.note = html("div", { class: "cv-note", role: "status" });
    const swatch = (depth) => html("span", { style: `--depth:${shadeAtDepth(depth)}` }, `${depth}`);
    this.depths = div("cv-depths", "depth ", ...[1, 2, 3, 4].map(swatch));

    const { hasDarts, controls: wanted } = shell.store.setup;
    const has = (name) => !hasDarts && wanted.includes(name);
    const heading = div("cv-heading");
    if (has("rules")) {
      const list = side
        ? ruleList(controls, 1, "Second rule", "(no second rule)")
        : ruleList(controls, 0, "Rule");
      list.classList.add("cv-title");
      heading.append(list);
    }
    heading.append(this.title);
    if (has("nu")) heading.append(nuList(controls, side));
    if (has("norm")) heading.append(normList(controls, side));
    heading.append(this.settings, this.depths);
    const beside = div("cv-side", this.problem, this.bars.node, this.note, this.key);
    this.node = div("cv-pane", heading, this.stage.node, beside);

    const resizing = new ResizeObserver(([{ contentRect }]) => {
      const row = Number.parseFloat(getComputedStyle(this.bars.node).gridAutoRows);
      this.room = Math.floor(contentRect.height / row) || this.room;
      // A drawing can change the size of the list, which must not happen inside this callback.
      requestAnimationFrame(() => shell.draw());
    });
    resizing.observe(this.bars.node);
    shell.cleanups.push(() => resizing.disconnect());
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
    show(this.depths, pane.picture === "discs" && isFlat);
    set(this.problem, { text: pane.problem ?? "" });
    set(this.note, { text: pane.note ?? "", "data-alone": !pane.weights });
    set(this.bars.node, {
      "data-stale": Boolean(pane.isStale),
      "data-stale-estimates": Boolean(pane.areEstimatesStale),
    });
    this.stage.draw(content);
    this.bars.draw(this.rows, scale);

    const key = [`Bars run to ${+scale.toFixed(3)}; │ is the uniform weight.`];
    if (pane.error && pane.error > 1e-4) key.push(`Estimated, to ±${pane.error.toPrecision(1)}.`);
    if (pane.estimates) {
      const reach = errorScaleFor(this.rows);
      key.push(
        `◆ is the estimate with its 95% error bar, on a strip of ±${reach} about the truth.`,
      );
    }
    set(this.key, { text: pane.weights ? key.join(" ") : "" });
  }
}
