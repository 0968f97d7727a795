// The keys of a widget with a scene. They work wherever in the widget the focus is.

/** @import { Edit, Scene } from "./protocol" */
/** @import { SceneStore } from "./scene_store.js" */
/** @import { Shell } from "./shell.js" */
import { tidy, uniqueName } from "./basics.js";
import { clone, nearClones, removeSelected, select } from "./edits.js";
import { editing } from "./figure.js";
import { pointGrip } from "./grips.js";
import { isForControl, isUndoKey } from "./shell.js";
import { gripOfBox } from "./stage.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

/** @param {Shell<SceneStore>} shell */
export function listenToKeys(shell) {
  let gesture = "";
  shell.root.addEventListener("keydown", (event) => {
    if (!event.repeat) gesture = uniqueName(); // A held key is one gesture.
    if (isUndoKey(event)) {
      event.preventDefault();
      return shell.undo();
    }
    const edit =
      !event.defaultPrevented && editFor(event, shell.state.scene, shell.store.setup.controls);
    if (!edit) return;
    event.preventDefault();
    shell.act(edit, /** @type {Element} */ (event.target), event.key in ARROWS ? gesture : "");
  });
}

/** @param {KeyboardEvent} event @param {Scene} scene @returns {Edit | undefined} */
function editFor(event, scene, controls) {
  const [{ key, shiftKey }, { points, selected }] = [event, scene];
  // Some keyboards need AltGr for [ and ], and that counts as Ctrl with Alt.
  if (isForControl(event) || ((event.ctrlKey || event.metaKey) && !event.altKey)) return;
  if (key in ARROWS) {
    const grip = gripOfBox(scene, event.target) || pointGrip(scene, selected);
    const step = scene.r * (shiftKey ? 0.25 : 0.05);
    return grip.to(grip.at.map((x, k) => tidy(x + step * ARROWS[key][k])));
  }
  // A figure that has no button to take these back must not do them by a slip of the finger.
  const allows = (control) => controls.includes(control) || controls.includes("undo");
  if ((key === "Delete" || key === "Backspace") && allows("delete")) return editing(removeSelected);
  if (key.toLowerCase() === "c" && allows("clone"))
    return shiftKey ? editing(nearClones, 1) : editing(clone);
  const place = points.findIndex((p) => p.id === selected);
  // Tab walks on through the points, while Shift+Tab leaves them with the selection as it is.
  const isOnPoint = /** @type {Element} */ (event.target).matches(".cv-handle");
  const next = {
    Tab: isOnPoint && !shiftKey ? points[place + 1] : undefined,
    "[": points.at(place - 1),
    "]": points[(place + 1) % points.length],
  }[key];
  return next && editing(select, next.id);
}
