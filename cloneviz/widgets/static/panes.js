// One rule's part of the widget: its name and settings, its picture, its bars and its verdict.

/** @import { Cell, Content, Grid, Point, Row, Scales, SceneControls } from "./protocol" */
import { whyNoAnswer } from "./answers.js";
import { Bars, errorScaleFor } from "./bars.js";
import { shortName } from "./basics.js";
import { button } from "./controls.js";
import { div, html, set, show } from "./dom.js";
import { select, selectedPoint } from "./edits.js";
import { Chart, describeValue } from "./experiments/chart.js";
import { headline } from "./experiments/panel.js";
import { gapInWords } from "./experiments/words.js";
import { editing } from "./figure.js";
import { heading } from "./heading.js";
import { extentOf, survey, weightAt } from "./landscape.js";
import { shareShown } from "./layout.js";
import { describeDepth, describeSum, ledger } from "./ledger.js";
import { aboutLength, aboutUnits } from "./lengths.js";
import { barRows, withPieces } from "./rows.js";
import { placesOf, settingsOf } from "./rules/catalogue.js";
import { Stage } from "./stage.js";
import { Task } from "./tasks.js";
import { cellAt, cellsOf, hasVoters } from "./votes.js";

export class PaneView {
  room = 6; // Rows of bars that fit.
  /** @type {Row[]} */
  rows = [];
  /** Those of the selected point, if the votes are on show. @type {Cell[]} */
  cells = [];
  /** A place in the picture, or the index of a cell. @type {Point | number | undefined} */
  pointedAt;

  /**
   * @param {SceneControls} controls @param {number} side
   * @param {Map<number, boolean>} wishes Which families the reader opened or folded.
   * @param {(share: number | undefined, isMeant: boolean) => void} moveAlongCurve
   */
  constructor(controls, side, wishes, moveAlongCurve) {
    const { shell } = controls;
    this.store = shell.store;
    this.wishes = wishes;
    const pointAt = (target) => {
      if (target === this.pointedAt) return;
      this.pointedAt = target;
      if (this.scales) this.draw(this.scales);
    };
    const pick = (key) => {
      if (typeof key === "number") return this.content?.step || shell.act(editing(select, key));
      wishes.set(+key.split(" ")[1], !this.rows.find((row) => row.key === key)?.isOpen);
      shell.draw();
    };
    const leaveExperiment = () => this.content?.step && moveAlongCurve(undefined, true);

    /** @type {Task<Grid>} */
    this.landscape = new Task(shell.store, () => shell.draw());
    this.heading = heading(controls, side);
    this.stage = new Stage(shell, side === 0, pointAt);
    this.stage.node.addEventListener("pointerdown", leaveExperiment, { capture: true });
    this.wayBack = button("Back to my scene", "Leave the experiment (Escape)", leaveExperiment);
    this.stage.node.append(this.heading.legend, this.wayBack);
    this.bars = new Bars(pick, 3, pointAt);
    this.bars.node.classList.toggle("cv-with-estimates", shell.store.setup.seed !== undefined);
    // After a click on a bar, the arrow keys move its point.
    this.bars.node.addEventListener("pointerup", () => setTimeout(shell.refocus));
    this.ledger = ledger(pointAt);
    this.chart = new Chart(moveAlongCurve);
    this.key = div("cv-key");
    this.problem = div("cv-problem");
    this.note = html("div", { class: "cv-note", role: "status" });
    this.verdict = div("cv-details", html("i"), html("b"), " ", html("span"));
    const beside = div("cv-side", this.problem, this.bars.node, this.note, this.key);
    const aside = div("cv-aside", this.ledger.node, this.chart.node);
    this.node = div("cv-pane", this.heading.node, this.stage.node, beside, aside, this.verdict);

    const resizing = new ResizeObserver(() => {
      const row = Number.parseFloat(getComputedStyle(this.bars.node).gridAutoRows);
      this.room = Math.floor((this.bars.node.clientHeight + 1) / row) || this.room;
      this.stage.measure();
      const { clientWidth, clientHeight } = this.chart.node;
      if (clientWidth) this.chart.size = [clientWidth, clientHeight];
      // A drawing can change these sizes, which must not happen inside this callback.
      requestAnimationFrame(() => shell.draw());
    });
    for (const part of [this.bars, this.stage, this.chart]) resizing.observe(part.node);
    shell.cleanups.push(
      () => resizing.disconnect(),
      () => this.landscape.stop(),
    );
  }

  remove() {
    this.node.remove();
    this.landscape.stop();
  }

  /** Works out all that the two rules' common scales depend on. @param {Content} content */
  prepare(content) {
    const { scene, pane, show: view, marked } = content;
    this.content = content;
    this.stage.frame(scene, view);
    const showsVotes = view === "votes" && hasVoters(scene, pane);
    this.cells = showsVotes ? cellsOf(scene, pane, selectedPoint(scene)) : [];
    this.rows = barRows(scene, pane, this.room, this.wishes, content.step ? marked : []);
    if (this.store.state.show !== "landscape") this.landscape.stop();
    else if (view === "landscape" && this.stage.isMeasured) this.surveyLandscape(content);
    return { rows: this.rows, grid: this.grid };
  }

  /** The map depends only on the other points, so it stays while its own is dragged. @param {Content} content */
  surveyLandscape({ scene, rule }) {
    const [{ view }, { index, at }] = [this.stage, selectedPoint(scene)];
    const inputs = {
      rule,
      settings: settingsOf(scene),
      others: scene.points.toSpliced(index, 1).map((point) => point.at),
      index,
      // What is not drawn stays the same in a drag, but for rounding.
      like: view.layout
        .lift([0, 0], at)
        .map((x) => (view.layout.isTurned ? +(x / scene.r).toFixed(8) * scene.r : x)),
      extent: extentOf(view, scene),
      scale: view.scale,
    };
    this.landscape.want(inputs, (weighAll, publish) =>
      survey(inputs, view.layout, weighAll, publish),
    );
  }

  /** An older map stands in, unless the new one has to wait. */
  get grid() {
    const { result, isStale } = this.landscape;
    return this.content?.show === "landscape" && !(isStale && this.whyNoMap) ? result : undefined;
  }

  get whyNoMap() {
    const { problem, isWithPython } = this.landscape;
    return problem || (isWithPython ? whyNoAnswer(this.store, "This map needs") : "");
  }

  /** Draws what was last prepared. @param {Scales} scales */
  draw(scales) {
    const { content, cells, grid } = this;
    if (!content) return;
    const { pane, scene, verdict, step } = content;
    this.scales = scales;
    const [lit, reach] = [this.litCell(content), errorScaleFor(scene.points.length)];
    const weight = pane.weights?.[selectedPoint(scene).index] ?? 0;

    this.heading.draw(content, scales.levels);
    this.stage.draw(content, {
      lit,
      grid,
      levels: scales.levels,
      tip: this.tip(content, lit),
      remarks: this.remarks(content),
    });
    set(this.stage.node, { "data-stale": !this.landscape.isFinished && "true" });
    set(this.node, { "data-has-cells": cells.length > 0 });
    show(this.wayBack, step && content.isKept);
    this.bars.digits = scene.points.length > 40 ? 4 : 3;
    this.bars.draw(withPieces(this.rows, cells, weight, lit), scales.bars, reach);
    this.ledger.draw(cells, weight, lit);
    const index = step && verdict?.curve?.steps.indexOf(step);
    this.chart.draw(verdict?.curve, index, scales.gap, verdict?.status);
    set(this.chart.node, { "data-old": Boolean(verdict?.isStale) });
    this.drawVerdict(content);

    set(this.problem, { text: pane.problem ?? "" });
    set(this.note, { text: pane.note ?? "", "data-alone": !pane.weights });
    set(this.bars.node, { "data-old": Boolean(pane.isStale) });
    const key = [`Bars run to ${+scales.bars.toFixed(3)}; │ is the uniform weight.`];
    if (pane.error && pane.error > 1e-4)
      key.unshift(`Estimated, to ±${pane.error.toPrecision(1)}.`);
    if (pane.estimates) {
      key.push(
        `◆ is the estimate with its 95% error bar, on a strip of ±${reach} about the truth.`,
      );
    }
    set(this.key, { text: pane.weights ? key.join(" ") : "", "data-estimated": key.length > 1 });
  }

  /** @param {Content} content */
  litCell({ scene, pane, show: view }) {
    const { pointedAt, cells } = this;
    if (typeof pointedAt === "number") return cells[pointedAt];
    const hasCells = view === "votes" || (view === "depth" && pane.picture === "discs");
    return pointedAt && hasCells && hasVoters(scene, pane)
      ? cellAt(scene, pane, pointedAt, cells)
      : undefined;
  }

  /** What the picture leaves out, and why the weights may mean little. @param {Content} content */
  remarks({ scene, pane, step, show: view }) {
    if (step) return "";
    const said = [aboutLength(scene, pane), aboutUnits(scene)];
    if (!pane.isFlat) {
      const share = Math.round(100 * shareShown(this.stage.view.layout, placesOf(scene)));
      said.push(
        `The picture shows ${share}% of the spread in ${scene.points[0].at.length} dimensions.`,
      );
      if (pane.links?.length && view !== "landscape")
        said.push("Lines join points that share voters.");
    }
    return said.join(" ").trim();
  }

  /** The line at the foot of the picture. @param {Content} content @param {Cell} [lit] */
  tip({ scene, pane, show: view }, lit) {
    const { pointedAt, cells, grid } = this;
    if (lit) return view === "votes" ? describeSum(lit, cells) : describeDepth(lit);
    if (view === "votes" && cells.length === 0) return whyNoVoters(scene, pane);
    if (view !== "landscape") return "";
    const weight = grid && Array.isArray(pointedAt) ? weightAt(grid, pointedAt) : Number.NaN;
    const name = shortName(selectedPoint(scene), scene.points);
    return Number.isNaN(weight) ? this.whyNoMap : `Here ${name} would weigh ${weight.toFixed(3)}`;
  }

  /** @param {Content} content */
  drawVerdict({ axiom, verdict, step }) {
    show(this.verdict, verdict);
    if (!axiom || !verdict) return;
    const { status, gap, curve, isStale } = verdict;
    const text =
      step && curve
        ? `${curve.story}. At ${describeValue(curve, step.value)}, ${gapInWords(step.gap)}.`
        : verdict.text;
    const [name, mark, words] = this.verdict.children;
    set(this.verdict, {
      "data-status": status,
      "data-gap": gap ?? false,
      "data-old": Boolean(isStale),
    });
    set(name, { text: `${axiom.name}: ` });
    set(mark, { text: headline(verdict) });
    set(words, { text });
  }
}

function whyNoVoters({ points }, { picture, takesNu }) {
  if (["discs", "links", "regions"].includes(picture)) {
    return `The voters fill ${points[0].at.length} dimensions, so they cannot be drawn.`;
  }
  const isOverRadii = picture === "rings" && takesNu;
  return isOverRadii
    ? "Each radius has its own voters. Choose gᵣ to see them."
    : "This rule has no voters.";
}
