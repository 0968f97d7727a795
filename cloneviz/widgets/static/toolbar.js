// The toolbars of a widget with a scene.

/** @import { Figure, SceneControls } from "./protocol" */
import { counted, same } from "./basics.js";
import { checkLength } from "./checks.js";
import { button, labelled } from "./controls.js";
import { div, html, set, show } from "./dom.js";
import {
  add,
  clone,
  fitView,
  nearClones,
  removeSelected,
  rename,
  select,
  selectedPoint,
} from "./edits.js";
import { change, editing, editingAsDrawn, open, reset } from "./figure.js";
import { ruleList } from "./heading.js";
import { about, settingsOf } from "./rules/catalogue.js";
import { sliderEnds, worthCurve } from "./worth_curve.js";

const HELP = `Drag a point, or double-click to add one. Keys: arrows move (further with Shift),
  [ and ] select, C clones (near with Shift), Delete deletes, Ctrl+Z undoes, Ctrl+Y redoes.`;

/** @param {SceneControls} controls @param {Node[]} keeping */
export function toolbar(controls, keeping) {
  const { shell } = controls;
  const { setup } = shell.store;
  const hasDarts = setup.seed !== undefined;
  const editButton = (text, title, edit) => controls.button(text, title, () => edit);
  const name = controls.field(
    "Name of the selected point",
    ({ scene }) => selectedPoint(scene).label,
    () => {
      const { selected } = shell.state.scene;
      return (typed) => editing(rename, selected, typed);
    },
  );
  const groups = {
    r: [lengthControl(controls)],
    name: [div("cv-name", labelled("Selected", name))],
    clone: [
      editButton("Exact clone", "Copy the selected point (C)", editing(clone)),
      editButton("Near clone", "Add a near copy (Shift+C)", editingAsDrawn(nearClones, 1)),
      editButton("10 clones", "Add ten near copies", editingAsDrawn(nearClones, 10)),
    ],
    delete: [
      onceForADoubleClick(
        editButton("Delete", "Remove the selected point (Delete)", editing(removeSelected)),
      ),
    ],
    undo: [
      controls.undo(),
      redoButton(controls),
      editButton("Reset", "Go back to how this scene began", reset),
    ],
    axioms: hasDarts ? [] : [axiomsButton(controls)],
    menu: [
      controls.menu(
        ...(hasDarts ? [] : explorerItems(controls)),
        editButton("Add point", "Or double-click the picture", editingAsDrawn(add, undefined)),
        editButton("Fit", "Fit the view to the points", editing(fitView)),
        ...keeping,
        html("p", { class: "cv-hint" }, HELP),
      ),
    ],
  };
  const parts = setup.controls.flatMap((control) => groups[control] ?? []);
  const node = div("cv-toolbar", ...parts);
  node.classList.toggle(
    "cv-wide",
    ["r", "menu"].some((x) => setup.controls.includes(x)),
  );
  show(node, parts.length);
  return node;
}

/** The scene has one length, which each rule calls by its own name. @param {SceneControls} controls */
function lengthControl(controls) {
  const { store } = controls.shell;
  const names = () => {
    const lengths = store.state.scene.rules.map((rule) => about(store.setup, rule).length);
    return [...new Set(lengths.filter(Boolean))];
  };
  const node = controls.radius(
    (figure) => ({ r: figure.scene.r, ends: sliderEnds(figure), name: names().join(", ") || "r" }),
    (r) => (figure) => {
      checkLength(r, names()[0] ?? "r", store.setup.limits);
      return change(figure, { r: Number(r) });
    },
  );
  const reading = html("small");
  node.querySelector(".cv-slider")?.prepend(worthCurve(controls.shell, reading), reading);
  // The axioms use r for every rule, to say what is near and what is far.
  controls.shell.onDraw(({ scene }) =>
    set(node, { "data-unused": !scene.axioms && !names().length }),
  );
  return node;
}

/** @param {SceneControls} controls */
function axiomsButton(controls) {
  const toggle = editing((scene) => ({ ...scene, axioms: !scene.axioms }));
  const node = controls.button("Axioms", "Measure the axioms on this scene", () => toggle);
  controls.shell.onDraw(({ scene }) => set(node, { "aria-pressed": `${scene.axioms}` }));
  return node;
}

/** @param {SceneControls} controls */
function redoButton({ shell }) {
  const node = button("Redo", "Make the change again (Ctrl+Y)", () => shell.store.redo());
  shell.onDraw(() => set(node, { "aria-disabled": `${shell.store.future.length === 0}` }));
  return node;
}

/** The second click would act on whichever point was selected after the first. @param {HTMLElement} node */
function onceForADoubleClick(node) {
  const swallow = (event) => event.detail === 2 && event.stopImmediatePropagation();
  node.addEventListener("click", swallow, { capture: true });
  return node;
}

/** @param {SceneControls} controls */
function explorerItems(controls) {
  const { stories = {} } = controls.shell.store.setup;
  const list = controls.choice(
    "Ready scene",
    ({ ready }) => {
      const options = Object.values(stories).map(({ name, title }) => [name, title]);
      return { options: ready ? options : [["", "Choose…"], ...options], value: ready?.name ?? "" };
    },
    (name) => (figure) => open(figure, stories[name].scene, stories[name]),
  );
  const comparison = labelled("Compare with", ruleList(controls, 1, "Compare with", "nothing"));
  return [labelled("Ready scene", list), comparison, attackButton(controls)];
}

/** Python finds the places, and the page adds the copies as an edit of its own. @param {SceneControls} controls */
function attackButton({ shell }) {
  const { store } = shell;
  const essence = ({ scene }) => [settingsOf(scene), scene.points, scene.rules[0]];

  async function attack(target) {
    const searched = essence(store.state);
    const { places, report } = await store.ask({ attack: target });
    // The reader may have gone on editing, and the copies must suit the scene as it is now.
    if (!same(searched, essence(store.state))) return attack(target);
    const withCopies = (scene) =>
      places.reduce((soFar, at) => clone(soFar, at), select(scene, target));
    // Beside the Menu, the report would cover the family's bar.
    if (shell.act(editing(withCopies))) shell.tell(report, shell.root, "news");
  }

  const title = "Add five near copies of the selected point, where they gain most";
  const node = button("Worst attack", title, () => {
    if (!store.line.hasPython) {
      return shell.tell("The search needs Python. Choose Run ▸ Run All Cells.", node);
    }
    shell.tell("Searching for the best places for five copies…", shell.root, "news");
    attack(store.state.scene.selected).catch((error) => shell.tell(error.message, node));
  });
  shell.onDraw(() => show(node, store.line.status !== "absent"));
  return node;
}

/** @param {SceneControls} controls */
export function throwingBar(controls) {
  const thrower = (text, count) =>
    controls.button(text, `Add ${counted(count, "dart")} to each disc`, () => (figure) => ({
      ...figure,
      throws: figure.throws + count,
    }));
  /** @param {Figure} figure */
  const cleared = (figure) => ({ ...figure, throws: 0, clears: figure.clears + 1 });
  return div(
    "cv-toolbar",
    thrower("Throw once", 1),
    thrower("Throw 30", 30),
    thrower("Throw 1,000", 1000),
    controls.button("Clear darts", "Start again with fresh darts", () => cleared),
  );
}
