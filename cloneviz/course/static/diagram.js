// A lesson's own figure. The page owns its sliders and handles, and Python draws it.

/** @import { DiagramSetup, DiagramState, Model, ShownDiagram } from "./protocol" */
import { clamp, same, uniqueName } from "../../widgets/static/basics.js";
import { Controls, labelled } from "../../widgets/static/controls.js";
import { byPlace, div, drawShapes, html, join, set, svg } from "../../widgets/static/dom.js";
import { Shell } from "../../widgets/static/shell.js";
import { Store, storeOf } from "../../widgets/static/store.js";

const ANCHORS = { left: "start", center: "middle", right: "end" };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const WHY_NOT_DRAWN = {
  busy: "Python draws this figure, and it is busy.",
  silent: "Python draws this figure, and it is not answering.",
  gone: "Python draws this figure, and it is out of reach. If it does not come back, choose Run ▸ Run All Cells.",
};
const paint = (colour) => (/^#|^none$/.test(colour) ? colour : `var(--${colour})`);

/** @extends {Store<DiagramState, DiagramSetup, ShownDiagram>} */
class DiagramStore extends Store {
  /** The drawing for the present state, from Python or from its recording; else the last one. */
  drawing() {
    for (const album of [this.line.shown.answer, this.setup.recorded]) {
      const found = album?.drawings?.find(({ state }) => same(state, this.state));
      if (album && found) this.lastDrawing = { ...found, parts: album.parts };
    }
    return this.lastDrawing;
  }

  /** The places at which a handle was recorded. @param {string} name @returns {number[][]} */
  stops(name) {
    return this.setup.recorded?.drawings?.map(({ state }) => state[name]) ?? [];
  }
}

/** @param {Controls<DiagramStore>} controls @param {DiagramSetup["sliders"][number]} about */
function slider(controls, { name, label, options, buttons }) {
  const last = options.length - 1;
  const slideTo = (index) => (state) => ({ ...state, [name]: clamp(index, 0, last) });
  if (typeof options[0] === "string") return choices(controls, name, label, options);
  const range = controls.slider(
    label,
    (state) => ({ min: 0, max: last, step: 1, value: state[name] }),
    slideTo,
  );
  const reading = html("b");
  const steps = buttons.map((text, up) =>
    controls.button(text, text, () => slideTo(controls.shell.state[name] + (up ? 1 : -1))),
  );
  controls.shell.onDraw((state) => {
    for (const [up, step] of steps.entries()) {
      set(step, { "aria-disabled": `${state[name] === (up ? last : 0)}` });
    }
    set(reading, { text: options[state[name]] });
    set(range, { "aria-valuetext": options[state[name]] });
  });
  return div("cv-buttons", ...steps, labelled(label, range, reading));
}

/** @param {Controls<DiagramStore>} controls */
function choices(controls, name, label, options) {
  const buttons = options.map((text, index) => {
    const node = controls.button(text, text, () => (state) => ({ ...state, [name]: index }));
    controls.shell.onDraw((state) => set(node, { "aria-pressed": `${state[name] === index}` }));
    return node;
  });
  return html(
    "div",
    { class: "cv-buttons", role: "group", "aria-label": label },
    label,
    ...buttons,
  );
}

/** Words that name a part of the picture have its colour. @param {Element} node */
function drawLine(node, [pieces, isLit]) {
  set(node, { "aria-current": isLit && "step" });
  const update = (span, piece) =>
    set(
      span,
      typeof piece === "string"
        ? { text: piece }
        : { text: piece[0], style: `--named:${piece[1]}` },
    );
  join(node, pieces, byPlace, () => html("span"), update);
}

function createPanel({ width, height }) {
  const style = `--width:${width};--height:${height}`;
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, style }, svg("g"), svg("g"));
}

/** A mark is a shape if it has `points`, and otherwise a label. @param {SVGSVGElement} picture */
function drawPanel(picture, marks) {
  const paths = marks
    .filter((mark) => mark.points)
    .map(({ points, stroke, fill, opacity, width, dashed }) => ({
      d: `M${points.join("L")}`,
      style: `stroke:${paint(stroke)};fill:${paint(fill)};fill-opacity:${opacity}`,
      "stroke-width": width,
      "stroke-dasharray": dashed && "6 4",
    }));
  const texts = marks
    .filter((mark) => !mark.points)
    .map(({ at: [x, y], text, colour, size, bold, anchor }) => ({
      x,
      y,
      text,
      style: `fill:${paint(colour)};font-size:${size}px;font-weight:${bold ? 600 : 400}`,
      "text-anchor": ANCHORS[anchor],
    }));
  drawShapes(picture.children[0], "path", paths);
  drawShapes(picture.children[1], "text", texts);
}

/** @param {Shell<DiagramStore>} shell @param {DiagramSetup["handles"][number]} about @param {SVGSVGElement} picture */
function handle(shell, { name, label, low, high, colour }, picture) {
  const node = svg(
    "g",
    {
      class: "cv-grip",
      role: "button",
      tabindex: 0,
      "aria-label": `${label}: drag, or use the arrow keys`,
    },
    svg("circle", { r: 13, stroke: colour }),
    svg("circle", { r: 26, fill: "transparent" }), // A finger needs a larger target.
    svg("circle", { r: 7, fill: colour }),
    svg("text", { y: -26 }, label),
  );
  let gesture = "";
  /** Without Python, the handle goes to the nearest recorded place that `isWanted`. */
  function move(to, isWanted = (_stop) => true) {
    let place = to.map((x, axis) => clamp(x, low[axis], high[axis]));
    if (shell.store.line.status === "absent") {
      const stops = shell.store.stops(name);
      if (stops.every((stop) => same(stop, shell.state[name]))) {
        return shell.tell("Dragging needs Python, so try the notebook. The sliders work here.");
      }
      const distance = (stop) => Math.hypot(stop[0] - to[0], stop[1] - to[1]);
      place = stops.filter(isWanted).sort((a, b) => distance(a) - distance(b))[0];
      if (!place) return;
    }
    shell.act((state) => ({ ...state, [name]: place }), node, gesture);
  }
  node.addEventListener("pointerdown", ({ pointerId }) => {
    gesture = uniqueName();
    node.setPointerCapture(pointerId);
  });
  // Chromium ignores `touch-action` inside an SVG, and would take a finger's drag for a scroll.
  node.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  node.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (!node.hasPointerCapture(pointerId)) return;
    const at = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM()?.inverse());
    move([at.x, at.y]);
  });
  node.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    gesture ||= uniqueName();
    const [[x, y], [right, down]] = [shell.state[name], ARROWS[event.key]];
    const length = event.shiftKey ? 20 : 4;
    const isAhead = (stop) => (stop[0] - x) * right + (stop[1] - y) * down > 0;
    move([x + right * length, y + down * length], isAhead);
  });
  shell.onDraw((state) => set(node, { transform: `translate(${state[name]})` }));
  return node;
}

/** @param {{model: Model, el: HTMLElement}} host */
export function render({ model, el }) {
  const store = storeOf(model, DiagramStore);
  const shell = new Shell(store, el);
  const controls = new Controls(shell);
  const { alt, sliders, handles, panels: sizes, beside } = store.setup;
  const pictures = sizes.map(createPanel);
  pictures[0].append(...handles.map((about) => handle(shell, about, pictures[0])));
  const caption = html("div", { class: "cv-telling", "aria-live": "polite" });
  const listing = html("div", { class: `cv-listing cv-${beside}`, tabindex: 0 });
  listing.addEventListener("click", ({ target }) => {
    const step = [...listing.children].findIndex((x) => x.contains(/** @type {Node} */ (target)));
    if (beside === "proof" && step >= 0) shell.act((state) => ({ ...state, step }));
  });
  const panels = div("cv-panels", ...pictures, ...(beside ? [listing] : []));
  set(panels, { role: "group", "aria-label": alt });

  const start = Object.fromEntries([...sliders, ...handles].map((x) => [x.name, x.start]));
  const reset = handles.length ? [controls.button("Reset", "Start again", () => () => start)] : [];

  let isStale = false;
  shell.onDraw((state) => {
    const drawing = store.drawing();
    isStale = !same(drawing?.state, state);
    // A drawing that is one step behind a drag is no cause for alarm.
    set(shell.root, { "data-behind": isStale && store.line.status !== "live" });
    if (!drawing) return;
    set(caption, { text: drawing.caption });
    for (const [k, marks] of drawing.panels.entries()) {
      drawPanel(
        pictures[k],
        marks.map((index) => drawing.parts[index]),
      );
    }
    join(listing, drawing.parts[drawing.lines], byPlace, () => html("div"), drawLine);
  });
  shell.showStatus((status) => (isStale ? WHY_NOT_DRAWN[status] : ""));
  shell.root.classList.add("cv-diagram");
  shell.root.prepend(
    div("cv-toolbar", ...sliders.map((about) => slider(controls, about)), ...reset),
    caption,
    panels,
  );
  return shell.start(model);
}
