// The picture in which points and the box are dragged. It keeps no scene of its own.

/** @import { DrawnScene, Pane, Scene } from "./protocol" */
/** @import { Grip } from "./grips.js" */
/** @import { SceneStore } from "./scene_store.js" */
/** @import { Shell } from "./shell.js" */
import { distance, tidy, uniqueName } from "./basics.js";
import { byPlace, child, div, drawShapes, join, set, svg } from "./dom.js";
import { add, select } from "./edits.js";
import { editing } from "./figure.js";
import { boxGrip, pointGrip } from "./grips.js";
import { nameTags, rulerFor } from "./name_tags.js";
import {
  boxOutline,
  cellAt,
  DARKEST,
  describeCell,
  picture,
  rulerTags,
  shading,
} from "./pictures.js";
import { View } from "./view.js";

const GRAB_PIXELS = { mouse: 16, pen: 16, touch: 28 };
const CORNERS = {
  "lower left": [0, 0],
  "lower right": [1, 0],
  "upper left": [0, 1],
  "upper right": [1, 1],
};

/**
 * @typedef {{scene: DrawnScene, pane: Pane, offences: Map<number, number[]>, hasRing: boolean,
 *   isFirst: boolean}} Content
 * @typedef {{grip: Grip, pointer: number, start: number[], gesture: string, isPoint: boolean,
 *   next?: number, hasMoved?: boolean}} Drag
 */

export class Stage {
  size = [600, 400];
  /** @type {Drag | null} */
  drag = null;

  /** @param {Shell<SceneStore>} shell */
  constructor(shell) {
    this.shell = shell;
    this.view = new View(shell.state.scene, this.size);
    this.ruler = rulerFor(shell.root);
    const [maskName, all] = [uniqueName(), { width: "100%", height: "100%" }];
    this.maskShapes = svg("g", { fill: "black", "fill-rule": "evenodd" });
    const mask = svg(
      "mask",
      { id: maskName },
      svg("rect", { ...all, fill: "white" }),
      this.maskShapes,
    );
    this.cell = svg("rect", { ...all, class: "cv-cell", mask: `url(#${maskName})`, hidden: true });
    this.shades = svg("g", { opacity: DARKEST });
    this.shapes = svg("g");
    this.boxGrips = svg("g");
    this.handles = svg("g");
    this.labels = svg("g");
    this.svg = svg("svg", { role: "group", "aria-label": "Points" });
    this.svg.append(
      mask,
      this.shades,
      this.shapes,
      this.cell,
      this.boxGrips,
      this.handles,
      this.labels,
    );
    this.tip = div("cv-tip");
    this.node = div("cv-stage", this.svg, this.tip);

    const resizing = new ResizeObserver(([{ contentRect }]) => {
      if (!contentRect.width || !this.content) return;
      this.size = [contentRect.width, contentRect.height];
      this.ruler = rulerFor(this.node);
      this.draw(this.content);
    });
    resizing.observe(this.node);
    shell.cleanups.push(() => resizing.disconnect());
    const on = (name, listener, options) => this.svg.addEventListener(name, listener, options);
    on("pointerdown", (event) => this.press(event));
    on("pointermove", (event) => (this.drag ? this.pull(event) : this.hover(this.pixels(event))));
    on("pointerup", (event) => this.release(event));
    on("pointercancel", (event) => this.release(event));
    on("pointerleave", (event) => event.pointerType !== "touch" && this.hover(null));
    on("mousedown", (event) => this.drag && event.stopPropagation());
    // A finger on a point drags it; a finger anywhere else still scrolls the page.
    on("touchstart", (event) => this.drag && event.preventDefault(), { passive: false });
    on("dblclick", (event) => this.under(event).length || this.add(this.pixels(event)));
  }

  get scene() {
    return this.shell.state.scene;
  }

  /** @param {Content} content */
  draw(content) {
    const { scene, pane, offences, hasRing } = content;
    this.content = content;
    if (!this.drag) this.view = new View(scene, this.size); // It never moves under the pointer.
    const { view } = this;
    drawShapes(this.shades, "path", shading(view, scene, pane));
    drawShapes(this.shapes, "path", picture(view, scene, pane, hasRing));
    drawShapes(this.labels, "text", [
      ...nameTags(view, scene, offences, this.ruler),
      ...rulerTags(view, scene),
    ]);
    this.drawBoxGrips(content);
    join(
      this.handles,
      scene.points,
      (p) => p.id,
      createHandle,
      (node, p) => {
        const isSelected = p.id === scene.selected;
        set(node, {
          class: `cv-handle${isSelected ? " cv-selected" : ""}${offences.has(p.id) ? " cv-offending" : ""}`,
          transform: `translate(${view.toPixels(p.at)})`,
          fill: p.colour,
          // One stop for all the points, so that passing through selects nothing.
          tabindex: isSelected && content.isFirst ? 0 : -1,
          "data-label": p.label,
          "aria-label": `${p.label} at ${p.at.slice(0, 2).join(", ")}`,
        });
        // The dots of a large family are small, or they would merge into a blot.
        set(node.children[2], { r: p.familySize > 4 && !isSelected ? 4 : 7.5 });
      },
    );
  }

  /** @param {Content} content */
  drawBoxGrips({ scene, pane }) {
    const box = pane.picture === "regions" && scene.box;
    const corners = Object.entries(CORNERS).filter(([, [, up]]) => box && up < box[0].length);
    const grips = corners.map(([name, sides]) => {
      const [x, y] = this.view.toPixels(boxGrip(scene, sides).at);
      const d = `M${x - 5},${y - 5}h10v10h-10z`;
      return { d, class: "cv-corner", "data-grip": name, "aria-label": `The box's ${name} corner` };
    });
    const walls = { class: "cv-walls", "data-grip": "box", "aria-label": "The box" };
    const all = box ? [{ ...walls, d: boxOutline(this.view, box) }, ...grips] : [];
    join(this.boxGrips, all, byPlace, () => svg("path", { tabindex: 0, role: "button" }), set);
  }

  focus(id) {
    child(this.handles, id)?.focus({ preventScroll: true });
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
    this.shell.act(editing(add, this.rounded(pixels, this.view.grain)), this.node);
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
      this.drag = { ...held, grip: pointGrip(scene, id), isPoint: true, next };
      this.select(id);
    } else if (ofBox) {
      this.drag = { ...held, grip: ofBox, isPoint: false };
      event.target.focus({ preventScroll: true });
    } else return this.hover(held.start);
    event.preventDefault();
    this.svg.setPointerCapture(event.pointerId);
    this.hover(null);
    this.shell.store.setDragging(true);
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
    this.shell.store.setDragging(false);
  }

  hover(pixels) {
    if (!this.content) return;
    const { scene, pane } = this.content;
    const cell =
      pixels &&
      pane.picture === "discs" &&
      cellAt(this.view, scene, pane, this.view.fromPixels(pixels));
    const isShown = cell && cell.members.length > 0;
    set(this.cell, { hidden: !isShown });
    set(this.tip, { text: isShown ? describeCell(cell.members) : "" });
    if (isShown)
      drawShapes(
        this.maskShapes,
        "path",
        cell.mask.map((d) => ({ d })),
      );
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
