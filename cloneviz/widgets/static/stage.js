// The picture in which points and the box are dragged. It keeps no scene of its own.

/** @import { Cell, Content, Grid, Marks, Point, Scene } from "./protocol" */
/** @import { Grip } from "./grips.js" */
/** @import { SceneStore } from "./scene_store.js" */
/** @import { Shell } from "./shell.js" */
import { distance, same, tidy, uniqueName } from "./basics.js";
import { byPlace, child, div, drawShapes, join, set, svg } from "./dom.js";
import { add, select, selectedPoint } from "./edits.js";
import { magnifier, moves, swaps } from "./experiments/marks.js";
import { editing, editingAsDrawn } from "./figure.js";
import { boxGrip, pointGrip } from "./grips.js";
import { contourMap, stem } from "./landscape.js";
import { layoutOf } from "./layout.js";
import { CROWD, nameTags, rulerFor } from "./name_tags.js";
import { BAND, boxOutline, DARKEST, fixtures, picture, scaleMarks, shading } from "./pictures.js";
import { View } from "./view.js";
import { hasVoters, shapeOf, voters } from "./votes.js";

const NO_MARKS = { shapes: [], tags: [] };
const GRAB_PIXELS = { mouse: 16, pen: 16, touch: 28 };
const CORNERS = {
  "lower left": [0, 0],
  "lower right": [1, 0],
  "upper left": [0, 1],
  "upper right": [1, 1],
};

/**
 * @typedef {{grip: Grip, pointer: number, start: number[], gesture: string, isPoint: boolean,
 *   next?: number, hasMoved?: boolean}} Drag
 */

export class Stage {
  size = [600, 400];
  isMeasured = false;
  /** @type {Drag | null} */
  drag = null;

  /**
   * @param {Shell<SceneStore>} shell @param {boolean} isFirst
   * @param {(at: Point | undefined) => void} onPoint Hears where the reader points.
   */
  constructor(shell, isFirst, onPoint) {
    this.shell = shell;
    this.isFirst = isFirst;
    this.view = new View(shell.state.scene, this.size);
    this.ruler = rulerFor(shell.root);
    this.hover = (pixels) => onPoint(pixels && this.view.fromPixels(pixels));
    // From the bottom up.
    this.layers = {
      map: svg("g"),
      shades: svg("g", { opacity: DARKEST }),
      shapes: svg("g"),
      light: svg("g"),
      boxGrips: svg("g"),
      handles: svg("g"),
      labels: svg("g"),
      lens: svg("g"),
      lensLabels: svg("g"),
    };
    this.svg = svg("svg", { role: "group", "aria-label": "Points" }, ...Object.values(this.layers));
    this.tip = div("cv-tip");
    this.remarks = div("cv-remarks");
    this.node = div("cv-stage", this.svg, this.tip, this.remarks);

    const on = (name, listener, options) => this.svg.addEventListener(name, listener, options);
    on("pointerdown", (event) => this.press(event));
    on("pointermove", (event) => (this.drag ? this.pull(event) : this.hover(this.pixels(event))));
    on("pointerup", (event) => this.release(event));
    on("pointercancel", (event) => this.release(event));
    on("pointerleave", (event) => event.pointerType !== "touch" && this.hover(undefined));
    on("mousedown", (event) => this.drag && event.stopPropagation());
    // A finger on a point drags it; a finger anywhere else still scrolls the page.
    on("touchstart", (event) => this.drag && event.preventDefault(), { passive: false });
    if (shell.store.allows("delete")) {
      on("dblclick", (event) => this.under(event).length || this.add(this.pixels(event)));
    }
  }

  get scene() {
    return this.shell.state.scene;
  }

  measure() {
    const { clientWidth, clientHeight } = this.node;
    if (!clientWidth) return;
    this.size = [clientWidth, clientHeight];
    this.isMeasured = true;
    this.ruler = rulerFor(this.node);
  }

  /** Chooses the view, which never moves under the pointer. @param {Scene} scene @param {string} show */
  frame(scene, show) {
    const sink = show === "landscape" ? this.size[1] / 2 - BAND - 26 : 0;
    if (!this.drag) this.view = new View(scene, this.size, sink, layoutOf(this.shell.state));
  }

  /** @param {Content} content @param {{lit?: Cell, grid?: Grid, levels: number[], tip: string, remarks: string}} more */
  draw(content, { lit, grid, levels, tip, remarks }) {
    const [{ view, layers }, { scene, pane, show, marked, axiom, verdict, step }] = [this, content];
    const map = grid ? this.mapOf(grid, levels, scene) : NO_MARKS;
    const hasVotes = show === "votes" && hasVoters(scene, pane);
    const isPlain = show !== "landscape" || scene.points[0].at.length === 1;
    const selected = selectedPoint(scene);
    const comparison = step?.gap.comparison;
    const lens = comparison ? magnifier(view, scene, pane, comparison) : NO_MARKS;
    const scale = scaleMarks(view, scene);
    const cell = lit && shapeOf(view, scene, pane, lit);

    set(this.node, { "data-show": hasVotes ? "votes" : grid ? "landscape" : "depth" });
    set(this.node, { "data-experiment": Boolean(step) });
    drawShapes(layers.map, "path", map.shapes);
    drawShapes(layers.shades, "path", isPlain && !hasVotes ? shading(view, scene, pane) : []);
    drawShapes(layers.shapes, "path", [
      ...(cell ? [{ d: cell, class: "cv-cell" }] : []),
      ...(hasVotes ? voters(view, scene, pane) : []),
      ...(isPlain ? picture(view, scene, pane) : []),
      ...fixtures(view, scene, pane, axiom?.key === "locality"),
      ...(grid ? stem(view, levels, selected.at, pane.weights?.[selected.index]) : []),
      ...scale.shapes,
      ...swaps(view, scene, verdict?.arrows ?? []),
      ...(comparison ? moves(view, scene, comparison) : []),
    ]);
    const veil = { d: `M0,0H${view.width}V${view.height}H0z${cell}`, class: "cv-veil" };
    drawShapes(layers.light, "path", cell && hasVotes ? [veil] : []);
    const names = nameTags(view, scene, marked, this.ruler);
    drawShapes(layers.labels, "text", [...map.tags, ...names, ...scale.tags]);
    drawShapes(layers.lens, "path", lens.shapes);
    drawShapes(layers.lensLabels, "text", lens.tags);
    set(this.tip, { text: tip });
    set(this.remarks, { text: remarks });
    this.drawBoxGrips(content);
    join(
      layers.handles,
      scene.points,
      (p) => p.id,
      createHandle,
      (node, p) => {
        const isSelected = p.id === scene.selected;
        set(node, {
          class: `cv-handle${isSelected ? " cv-selected" : ""}${marked.includes(p.id) ? " cv-offending" : ""}`,
          transform: `translate(${view.toPixels(p.at)})`,
          fill: p.colour,
          // One stop for all the points, so that passing through selects nothing.
          tabindex: isSelected && this.isFirst ? 0 : -1,
          "data-label": p.label,
          "aria-label": `${p.label} at ${p.at.slice(0, 2).join(", ")}`,
        });
        // The dots of a large family or a crowd are small, or they would merge into a blot.
        const isOneOfMany = p.familySize > 4 || scene.points.length > CROWD;
        set(node.children[2], { r: isOneOfMany && !isSelected ? 4 : 7.5 });
      },
    );
  }

  /** The contours are traced only when they change. @param {Grid} grid @param {Scene} scene @returns {Marks} */
  mapOf(grid, levels, scene) {
    const facts = [levels, { ...this.view }];
    if (grid !== this.traced?.grid || !same(facts, this.traced.facts)) {
      const places = scene.points.map(({ at }) => at);
      this.traced = { grid, facts, map: contourMap(this.view, grid, levels, places) };
    }
    return this.traced.map;
  }

  /** @param {Content} content */
  drawBoxGrips({ scene, pane }) {
    const box = pane.picture === "regions" && !this.view.layout.isTurned && scene.box;
    const corners = Object.entries(CORNERS).filter(([, [, up]]) => box && up < box[0].length);
    const grips = corners.map(([name, sides]) => {
      const [x, y] = this.view.toPixels(boxGrip(scene, sides).at);
      const d = `M${x - 5},${y - 5}h10v10h-10z`;
      return { d, class: "cv-corner", "data-grip": name, "aria-label": `The box's ${name} corner` };
    });
    const walls = { class: "cv-walls", "data-grip": "box", "aria-label": "The box" };
    const all = box ? [{ ...walls, d: boxOutline(this.view, box) }, ...grips] : [];
    join(
      this.layers.boxGrips,
      all,
      byPlace,
      () => svg("path", { tabindex: 0, role: "button" }),
      set,
    );
  }

  focus(id) {
    child(this.layers.handles, id)?.focus({ preventScroll: true });
  }

  pixels(event) {
    const { left, top } = this.svg.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** The points within reach of the pointer, nearest first. */
  under(event) {
    const [pointer, reach] = [this.pixels(event), GRAB_PIXELS[event.pointerType] ?? 16];
    const away = (p) => distance(this.view.toPixels(p.at), pointer);
    const near = this.scene.points.filter((p) => away(p) <= reach);
    near.sort((p, q) => away(p) - away(q));
    return near.filter((p) => away(p) <= away(near[0]) + 4);
  }

  add(pixels) {
    this.shell.act(editingAsDrawn(add, this.rounded(pixels, this.view.grain)), this.node);
  }

  rounded(pixels, step) {
    return this.view.fromPixels(pixels).map((x) => tidy(Math.round(x / step) * step));
  }

  press(event) {
    if (event.button !== 0 || this.drag) return;
    const [scene, heap] = [this.scene, this.under(event)];
    const held = { pointer: event.pointerId, start: this.pixels(event), gesture: uniqueName() };
    const ofBox = gripOfBox(scene, event.target);
    if (heap.length) {
      const ids = heap.map((p) => p.id).sort((a, b) => a - b);
      const wasSelected = ids.includes(scene.selected);
      const id = wasSelected ? scene.selected : heap[0].id;
      // A click on a heap of clones selects the next one, so that each stays within reach.
      const next = wasSelected ? ids[(ids.indexOf(id) + 1) % ids.length] : id;
      this.drag = { ...held, grip: pointGrip(this.shell.state, id), isPoint: true, next };
      this.select(id);
    } else if (ofBox) {
      this.drag = { ...held, grip: ofBox, isPoint: false };
      event.target.focus({ preventScroll: true });
    } else return this.hover(held.start);
    event.preventDefault();
    this.svg.setPointerCapture(event.pointerId);
    this.hover(undefined);
  }

  select(id) {
    this.focus(id);
    if (id !== this.scene.selected) this.shell.act(editing(select, id));
  }

  pull(event) {
    const { drag, view } = this;
    if (!drag || event.pointerId !== drag.pointer) return;
    const pointer = this.pixels(event);
    drag.hasMoved ||= distance(pointer, drag.start) > 2;
    if (!drag.hasMoved) return;
    const pixels = view.toPixels(drag.grip.at).map((x, k) => x + pointer[k] - drag.start[k]);
    const step = event.shiftKey ? this.scene.r / 4 : view.grain;
    const to = this.rounded(drag.isPoint && !this.scene.box ? view.inSight(pixels) : pixels, step);
    this.shell.act(drag.grip.to(to), this.node, drag.gesture);
  }

  release(event) {
    const { drag } = this;
    if (!drag || event.pointerId !== drag.pointer) return;
    this.drag = null;
    const { grip, gesture, hasMoved, next } = drag;
    if (event.type === "pointercancel") this.shell.act(grip.to(grip.at), this.node, gesture);
    else if (!hasMoved && next !== undefined) this.select(next);
    this.shell.draw();
  }
}

/** The grip that this element stands for, if it is a part of the box. @param {Scene} scene */
export function gripOfBox(scene, element) {
  const name = element.dataset?.grip;
  return name && boxGrip(scene, CORNERS[name]);
}

function createHandle() {
  const rings = Object.entries({ "cv-alarm": 16, "cv-halo": 11.5, "cv-core": 7.5 });
  return svg(
    "g",
    { role: "button" },
    ...rings.map(([name, r]) => svg("circle", { class: name, r })),
  );
}
