// The toolbar and the keys of a widget with a scene.

/** @import { Command, DrawnScene, ShownScene } from "./protocol" */
/** @import { Controls } from "./controls.js" */
/** @import { Shell } from "./shell.js" */
import { uniqueName } from "./basics.js";
import { labelled } from "./controls.js";
import { div, html, set, show } from "./dom.js";
import { pointGrip, tidy } from "./grips.js";
import { isForField, isUndoKey } from "./shell.js";
import { gripOfBox } from "./stage.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const HELP = `Drag a point, or double-click to add one. Keys: arrows move (further with Shift),
  [ and ] select, C clones (near with Shift), Delete deletes, Ctrl+Z undoes.`;

/** @param {Controls<ShownScene>} controls @param {() => DrawnScene} scene @param {Node[]} keeping */
export function toolbar(controls, scene, keeping) {
  const { shell } = controls;
  const id = () => scene().selected;
  const radius = controls.radius(
    ({ usualR }) => ({ r: scene().r, usualR }),
    (r) => ({ do: "set_r", r }),
  );
  const label = () => scene().points.find((p) => p.id === id())?.label ?? "";
  const name = controls.field("Name of the selected point", label, () => {
    const target = id();
    return (typed) => ({ do: "rename", id: target, label: typed });
  });
  const near = (count) => () => /** @type {Command} */ ({ do: "near_clones", id: id(), count });
  const axioms = controls.button("Axioms", "Measure the axioms on this scene", () => ({
    do: "show_axioms",
    on: !shell.state.scene.axioms,
  }));
  const isExplorer = Boolean(shell.state.choices);
  const groups = {
    r: [radius],
    name: [div("cv-name", labelled("Selected", name))],
    clone: [
      controls.button("Exact clone", "Copy the selected point (C)", () => ({
        do: "clone",
        id: id(),
      })),
      controls.button("Near clone", "Add a near copy (Shift+C)", near(1)),
      controls.button("10 clones", "Add ten near copies", near(10)),
    ],
    delete: [
      controls.button("Delete", "Remove the selected point (Delete)", () => ({
        do: "delete",
        id: id(),
      })),
    ],
    undo: [
      controls.undo(),
      controls.button("Reset", "Go back to how this scene began", () => ({ do: "reset" })),
    ],
    axioms: isExplorer ? [axioms] : [],
    menu: [
      controls.menu(
        ...(isExplorer ? explorerItems(controls) : []),
        controls.button("Add point", "Or double-click the picture", () => ({ do: "add" })),
        controls.button("Fit", "Fit the view to the points", () => ({ do: "fit" })),
        ...keeping,
        html("p", { class: "cv-hint" }, HELP),
      ),
    ],
  };
  const parts = shell.state.controls.flatMap((control) => groups[control] ?? []);
  shell.onDraw(({ scene: { axioms: isOn }, panes }) => {
    set(axioms, { "aria-pressed": `${isOn}` });
    set(radius, { "data-unused": !isOn && !panes.some((pane) => pane.hasLength) });
  });
  const node = div("cv-toolbar", ...parts);
  show(node, parts.length);
  return node;
}

/** @param {Controls<ShownScene>} controls */
function explorerItems(controls) {
  const ready = controls.choice(
    "Ready scene",
    ({ choices, ready: open }) => ({
      options: [...(open ? [] : [["", "Choose…"]]), ...Object.entries(choices?.ready ?? {})],
      value: open?.name ?? "",
    }),
    (name) => ({ do: "open_ready", name }),
  );
  const beside = controls.choice(
    "Compare with",
    ({ choices, panes }) => ({
      options: [["", "nothing"], ...(choices?.rules ?? []).map((title, k) => [`${k}`, title])],
      value: `${panes[1]?.choice ?? ""}`,
    }),
    (value) => ({ do: "set_rule", side: 1, choice: value === "" ? null : +value }),
  );
  return [labelled("Ready scene", ready), labelled("Compare with", beside)];
}

/** @param {Controls<ShownScene>} controls */
export function throwingBar(controls) {
  const thrower = (text, count) =>
    controls.button(text, `Add ${count} to each disc's darts`, () => ({ do: "throw", count }));
  const clear = controls.button("Clear darts", "Start again with fresh darts", () => ({
    do: "clear",
  }));
  return div(
    "cv-toolbar",
    thrower("Throw once", 1),
    thrower("Throw 30", 30),
    thrower("Throw 1,000", 1000),
    clear,
  );
}

/** The keys work wherever in the widget the focus is. @param {Shell<ShownScene>} shell @param {() => DrawnScene} scene */
export function listenToKeys(shell, scene) {
  let gesture = "";
  shell.root.addEventListener("keydown", (event) => {
    if (!event.repeat) gesture = uniqueName(); // A held key is one gesture.
    const command = !event.defaultPrevented && commandFor(event, scene());
    if (!command) return;
    event.preventDefault();
    const isMove = event.key in ARROWS;
    shell.act(isMove ? { ...command, gesture } : command, /** @type {Element} */ (event.target));
  });
}

/** @param {KeyboardEvent} event @param {DrawnScene} scene @returns {Command | undefined} */
function commandFor(event, scene) {
  const [{ key, shiftKey }, { points, selected: id }] = [event, scene];
  if (isUndoKey(event)) return { do: "undo" };
  if (isForField(event) || ((event.ctrlKey || event.metaKey) && !event.altKey)) return;
  if (key in ARROWS) {
    const grip = gripOfBox(scene, event.target) || pointGrip(scene, id);
    const step = scene.r * (shiftKey ? 0.25 : 0.05);
    return grip.to(grip.at.map((x, k) => tidy(x + step * ARROWS[key][k])));
  }
  if (key === "Delete" || key === "Backspace") return { do: "delete", id };
  if (key.toLowerCase() === "c")
    return shiftKey ? { do: "near_clones", id, count: 1 } : { do: "clone", id };
  const place = points.findIndex((p) => p.id === id);
  // Tab walks on through the points, while Shift+Tab leaves them with the selection as it is.
  const isWalking =
    key === "Tab" && !shiftKey && /** @type {Element} */ (event.target).matches(".cv-handle");
  const neighbour = { "[": points.at(place - 1), "]": points[(place + 1) % points.length] }[key];
  const next = isWalking ? points[place + 1] : neighbour;
  return next && { do: "select", id: next.id };
}
