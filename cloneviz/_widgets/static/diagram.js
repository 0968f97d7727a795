// A lesson's own figure. The kernel draws it; the page adds the sliders and the handles.

/** @import { Model, ShownDiagram } from "./protocol" */
import { clamp, uniqueName } from "./basics.js";
import { Controls, labelled } from "./controls.js";
import { byPlace, div, drawShapes, html, join, set, svg } from "./dom.js";
import { Shell, waysBack } from "./shell.js";

const ANCHORS = { left: "start", center: "middle", right: "end" };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const paint = (colour) => (/^#|^none$/.test(colour) ? colour : `var(--${colour})`);

/** @param {Controls<ShownDiagram>} controls @param {number} k */
function slider(controls, k) {
  const { name, label, options, buttons } = controls.shell.state.sliders[k];
  const range = controls.slider(
    label,
    ({ sliders }) => ({ min: 0, max: options.length - 1, step: 1, value: sliders[k].index }),
    (index) => ({ do: "slide", name, index }),
  );
  const reading = html("b");
  const steps = buttons.map((text, up) =>
    controls.button(text, text, () => ({ do: "step", name, by: up ? 1 : -1 })),
  );
  controls.shell.onDraw(({ sliders }) => {
    const isWaiting = controls.shell.link.unanswered.length > 0;
    for (const [up, step] of steps.entries()) {
      const isAtEnd = sliders[k].index === (up ? options.length - 1 : 0);
      set(step, { "aria-disabled": `${isAtEnd && !isWaiting}` });
    }
    set(reading, { text: options[sliders[k].index] });
    set(range, { "aria-valuetext": options[sliders[k].index] });
  });
  return div("cv-buttons", ...steps, labelled(label, range, reading));
}

/** @param {Shell<ShownDiagram>} shell @param {number} k */
function panel(shell, k) {
  const { width, height } = shell.state.panels[k];
  const [shapes, labels] = [svg("g"), svg("g")];
  shell.onDraw(({ panels }) => {
    const paths = panels[k].shapes.map((x) => ({
      d: `M${x.points.join("L")}`,
      style: `stroke:${paint(x.stroke)};fill:${paint(x.fill)};fill-opacity:${x.opacity}`,
      "stroke-width": x.width,
      "stroke-dasharray": x.dashed && "6 4",
    }));
    const texts = panels[k].labels.map((x) => ({
      x: x.at[0],
      y: x.at[1],
      text: x.text,
      style: `fill:${paint(x.colour)};font-size:${x.size}px;font-weight:${x.bold ? 600 : 400}`,
      "text-anchor": ANCHORS[x.anchor],
    }));
    drawShapes(shapes, "path", paths);
    drawShapes(labels, "text", texts);
  });
  const style = `--width:${width};--height:${height}`;
  return svg("svg", { viewBox: `0 0 ${width} ${height}`, style }, shapes, labels);
}

/** @param {Shell<ShownDiagram>} shell @param {number} k @param {SVGSVGElement} picture */
function handle(shell, k, picture) {
  const { name, label, low, high, colour } = shell.state.handles[k];
  const node = svg(
    "g",
    { class: "cv-grip", tabindex: 0, "aria-label": `${label}: drag, or use the arrow keys` },
    svg("circle", { r: 13, stroke: colour }),
    svg("circle", { r: 7, fill: colour }),
    svg("text", { y: -26 }, label),
  );
  // The newest wish, so that the handle follows the pointer before the kernel has answered.
  const place = () => {
    const wish = shell.link.unanswered.findLast(({ cause }) => cause === node)?.command;
    return wish?.do === "drag" ? wish.to : shell.state.handles[k].at;
  };
  let gesture = "";
  const move = (to) =>
    shell.act({ do: "drag", name, to: to.map((x, i) => clamp(x, low[i], high[i])), gesture }, node);
  node.addEventListener("pointerdown", ({ pointerId }) => {
    gesture = uniqueName();
    node.setPointerCapture(pointerId);
  });
  node.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (!node.hasPointerCapture(pointerId)) return;
    const at = new DOMPoint(clientX, clientY).matrixTransform(picture.getScreenCTM()?.inverse());
    move([at.x, at.y]);
  });
  node.addEventListener("keydown", (event) => {
    if (!ARROWS[event.key]) return;
    event.preventDefault();
    gesture ||= uniqueName();
    move(place().map((x, i) => x + ARROWS[event.key][i] * (event.shiftKey ? 20 : 4)));
  });
  shell.onDraw(() => set(node, { transform: `translate(${place()})` }));
  return node;
}

/** @param {{model: Model, el: HTMLElement}} host */
function render({ model, el }) {
  /** @type {Shell<ShownDiagram>} */
  const shell = new Shell(model, el);
  const controls = new Controls(shell);
  const { sliders, panels, handles, code } = shell.state;
  const pictures = panels.map((_, k) => panel(shell, k));
  pictures[0].append(...handles.map((_, k) => handle(shell, k, pictures[0])));
  const caption = html("div", { class: "cv-telling", "aria-live": "polite" });
  const listing = div("cv-listing");
  shell.onDraw((state) => {
    set(caption, { text: state.caption });
    const update = (node, [text, isLit]) => set(node, { text, "aria-current": isLit && "step" });
    join(listing, state.code, byPlace, () => html("div"), update);
  });
  shell.root.classList.add("cv-diagram");
  shell.root.prepend(
    div("cv-toolbar", ...sliders.map((_, k) => slider(controls, k))),
    caption,
    div("cv-panels", ...pictures, ...(code.length ? [listing] : [])),
  );
  shell.advice.append(html("b", {}, "This figure has lost its kernel."), waysBack());
  return shell.start();
}

export default { render };
