// The keys of a widget with a scene. They work wherever in the widget the focus is.

/** @import { Edit } from "./protocol" */
/** @import { SceneStore } from "./scene_store.js" */
/** @import { Shell } from "./shell.js" */
import { tidy, uniqueName } from "./basics.js";
import { clone, nearClones, removeSelected, select } from "./edits.js";
import { editing, editingAsDrawn } from "./figure.js";
import { pointGrip } from "./grips.js";
import { historyKey, isForControl } from "./shell.js";
import { gripOfBox } from "./stage.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @param {Shell<SceneStore>} shell */
export function listenToKeys(shell) {
  let gesture = "";
  shell.root.addEventListener("keydown", (event) => {
    if (!event.repeat) gesture = uniqueName(); // A held key is one gesture.
    if (historyKey(event)) {
      event.preventDefault();
      return historyKey(event) === "undo" ? shell.undo() : shell.store.redo();
    }
    const edit = !event.defaultPrevented && editFor(event, shell.store);
    if (!edit) return;
    event.preventDefault();
    shell.act(edit, /** @type {Element} */ (event.target), event.key in ARROWS ? gesture : "");
  });
}

/** @param {KeyboardEvent} event @param {SceneStore} store @returns {Edit | undefined} */
function editFor(event, store) {
  const { scene } = store.state;
  const [{ key, shiftKey }, { points, selected }] = [event, scene];
  // Some keyboards need AltGr for [ and ], and that counts as Ctrl with Alt.
  if (isForControl(event) || ((event.ctrlKey || event.metaKey) && !event.altKey)) return;
  // On a curve, the picture shows an experiment, and an edit of the scene would go unseen.
  if (/** @type {Element} */ (event.target).matches(".cv-chart")) return;
  if (key in ARROWS) {
    const grip = gripOfBox(scene, event.target) || pointGrip(store.state, selected);
    const step = scene.r * (shiftKey ? 0.25 : 0.05);
    return grip.to(grip.at.map((x, k) => tidy(x + step * ARROWS[key][k])));
  }
  if ((key === "Delete" || key === "Backspace") && store.allows("delete"))
    return editing(removeSelected);
  if (key.toLowerCase() === "c" && store.allows("clone"))
    return shiftKey ? editingAsDrawn(nearClones, 1) : editing(clone);
  const place = points.findIndex((p) => p.id === selected);
  const next = { "[": points.at(place - 1), "]": points[(place + 1) % points.length] }[key];
  return next && editing(select, next.id);
}
