// The toolbars of a widget with a scene.

/** @import { Figure, SceneControls } from "./protocol" */
import { counted } from "./basics.js";
import { checkLength } from "./checks.js";
import { button, labelled } from "./controls.js";
import { div, html, set, show } from "./dom.js";
import { add, clone, fitView, nearClones, removeSelected, rename, selectedPoint } from "./edits.js";
import { change, editing, reset } from "./figure.js";
import { ruleList } from "./rule_lists.js";
import { about } from "./rules.js";

const HELP = `Drag a point, or double-click to add one. Keys: arrows move (further with Shift),
  [ and ] select, C clones (near with Shift), Delete deletes, Ctrl+Z undoes.`;

/** @param {SceneControls} controls @param {Node[]} keeping */
export function toolbar(controls, keeping) {
  const { shell } = controls;
  const { setup } = shell.store;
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
      editButton("Near clone", "Add a near copy (Shift+C)", editing(nearClones, 1)),
      editButton("10 clones", "Add ten near copies", editing(nearClones, 10)),
    ],
    delete: [
      onceForADoubleClick(
        editButton("Delete", "Remove the selected point (Delete)", editing(removeSelected)),
      ),
    ],
    undo: [controls.undo(), editButton("Reset", "Go back to how this scene began", reset)],
    axioms: setup.hasDarts ? [] : [axiomsButton(controls)],
    menu: [
      controls.menu(
        ...(setup.hasDarts ? [] : explorerItems(controls)),
        editButton("Add point", "Or double-click the picture", editing(add)),
        editButton("Fit", "Fit the view to the points", editing(fitView)),
        ...keeping,
        html("p", { class: "cv-hint" }, HELP),
      ),
    ],
  };
  const parts = setup.controls.flatMap((control) => groups[control] ?? []);
  const node = div("cv-toolbar", ...parts);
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
    ({ scene, start }) => ({ r: scene.r, usualR: start.r, name: names().join(", ") || "r" }),
    (r) => (figure) => {
      checkLength(r, names()[0] ?? "r", store.setup.limits);
      return change(figure, { r: Number(r) });
    },
  );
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

/** The second click would act on whichever point was selected after the first. @param {HTMLElement} node */
function onceForADoubleClick(node) {
  const swallow = (event) => event.detail === 2 && event.stopImmediatePropagation();
  node.addEventListener("click", swallow, { capture: true });
  return node;
}

/** @param {SceneControls} controls */
function explorerItems(controls) {
  const { store } = controls.shell;
  const list = controls.choice(
    "Ready scene",
    ({ ready }) => {
      const options = Object.entries(store.setup.readyTitles ?? {});
      return { options: ready ? options : [["", "Choose…"], ...options], value: ready?.name ?? "" };
    },
    (name) => () => store.askPythonTo({ open: name }, "Opening a ready scene"),
  );
  const ready = labelled("Ready scene", list);
  controls.shell.onDraw(() => show(ready, store.line.status !== "absent"));
  const comparison = labelled("Compare with", ruleList(controls, 1, "Compare with", "nothing"));
  return [ready, comparison, attackButton(controls)];
}

/** @param {SceneControls} controls */
function attackButton({ shell }) {
  const { store } = shell;
  let isSearching = false;
  const title = "Add five near copies of the selected point, where they gain most";
  const node = button("Worst attack", title, () => {
    isSearching = shell.act(() => store.askPythonTo({ attack: true }, "The search"), node);
    if (isSearching)
      shell.tell("Searching for the best places for five copies…", shell.root, "news");
  });
  shell.onDraw(() => {
    show(node, store.line.status !== "absent");
    if (!isSearching || !store.isInStep) return;
    isSearching = false;
    const { report } = store.line.shown.answer;
    // Beside the Menu, the report would cover the family's bar.
    if (report) shell.tell(report, shell.root, "news");
  });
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
