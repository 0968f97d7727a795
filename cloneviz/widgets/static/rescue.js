// Keeps each scene that the reader builds in the browser's storage, and offers it again after a
// reload or a restart. Python gives each figure a name that it gets again, and no other shares.

/** @import { Figure, Scene } from "./protocol" */
/** @import { SceneStore } from "./scene_store.js" */
/** @import { Shell } from "./shell.js" */
import { same } from "./basics.js";
import { button } from "./controls.js";
import { div, html, show } from "./dom.js";
import { placed } from "./figure.js";
import { sceneAsText, sceneFromText } from "./scene_file.js";

const MOST_KEPT = 10; // For one figure.
const REST_MS = 150;

/**
 * The newest state of one piece of work. To open another scene is to begin another piece.
 * @typedef {{work: string, text: string, ready: string, step: number}} Kept
 */

/** @param {Shell<SceneStore>} shell */
export function rescue(shell) {
  const shelf = new Shelf(shell.store);
  keepEdits(shell, shelf);
  offerBack(shell, shelf);
}

/** One figure's kept scenes, oldest first. */
class Shelf {
  /** @param {SceneStore} store */
  constructor(store) {
    this.store = store;
  }

  get key() {
    const notebook = this.store.model.widget_manager?.context?.path ?? location.pathname;
    return `cloneviz ${notebook} ${this.store.setup.name}`;
  }

  /**
   * A notebook that was renamed or saved as a copy has nothing under its own name at first. It
   * still has the cells of the original, so it takes over what was built in those.
   * @returns {Kept[]}
   */
  read() {
    const { name, isNamedByCell } = this.store.setup;
    const isOfThisCell = (key) =>
      isNamedByCell && key.startsWith("cloneviz ") && key.endsWith(` ${name}`);
    const found = withStorage((storage) => {
      const keys = this.key in storage ? [this.key] : Object.keys(storage).filter(isOfThisCell);
      return keys.flatMap((key) => JSON.parse(storage.getItem(key)));
    });
    return [...new Map((found ?? []).map((kept) => [kept.text, kept])).values()];
  }

  /** @param {Kept[]} list */
  write(list) {
    withStorage((storage) => storage.setItem(this.key, JSON.stringify(list.slice(-MOST_KEPT))));
  }
}

/** We write when the reader pauses or leaves. @param {Shell<SceneStore>} shell @param {Shelf} shelf */
function keepEdits({ store, cleanups }, shelf) {
  const firstScene = store.setup.start;
  /** The newest state of each piece of work that is not yet written. @type {Map<string, Figure>} */
  const unkept = new Map();
  let timer = 0;

  function keepNow() {
    if (unkept.size === 0) return;
    let list = shelf.read();
    for (const figure of unkept.values()) {
      const [{ work, ready, step }, text] = [figure, sceneAsText(figure.scene)];
      list = list.filter((kept) => kept.work !== work && kept.text !== text);
      if (isBuilt(figure, firstScene)) list.push({ work, text, ready: ready?.name ?? "", step });
    }
    unkept.clear();
    shelf.write(list);
  }
  function onEdit() {
    unkept.set(store.state.work, store.state);
    clearTimeout(timer);
    timer = setTimeout(keepNow, REST_MS);
  }
  store.editListeners.add(onEdit);
  window.addEventListener("pagehide", keepNow);
  cleanups.push(keepNow, () => {
    store.editListeners.delete(onEdit);
    window.removeEventListener("pagehide", keepNow);
  });
}

/** Offers the newest first. Only Discard forgets one. @param {Shell<SceneStore>} shell @param {Shelf} shelf */
function offerBack(shell, shelf) {
  const onScreen = sceneAsText(shell.state.scene);
  const waiting = shelf.read().filter(({ text }) => text !== onScreen);
  const restore = button("Restore", "Show the scene as you left it", (node) => {
    const kept = waiting[waiting.length - 1];
    if (shell.act((figure) => restored(figure, kept, shell.store), node)) offerNext();
  });
  const discard = button("Discard", "Forget that scene", () => {
    shelf.write(shelf.read().filter(({ work }) => work !== waiting.at(-1)?.work));
    offerNext();
  });
  function offerNext() {
    waiting.pop();
    words.textContent = "You also built another scene.";
    show(offer, waiting.length);
    shell.refocus();
  }
  const words = html("span", {}, "You built a scene here earlier.");
  const offer = div("cv-offer cv-float cv-buttons", words, restore, discard);
  show(offer, waiting.length);
  shell.root.querySelector(".cv-panes")?.append(offer);
}

/** Reset still goes back to how the figure began. @param {Figure} figure @param {Kept} kept */
function restored(figure, kept, store) {
  const ready = store.setup.stories?.[kept.ready] ?? null;
  const scene = sceneFromText(kept.text, store.setup);
  return { ...figure, scene, work: kept.work, ready, step: ready ? kept.step : 0 };
}

/** To look around, or to play a ready scene, is no work. @param {Figure} figure @param {Scene} firstScene */
function isBuilt(figure, firstScene) {
  const essence = ({ points, r, rules, box, norm }) => [points, r, rules, box, norm];
  const { ready, step, scene } = figure;
  if (ready && same(essence(scene), essence(placed(ready, step, scene)))) return false;
  return !same(essence(figure.scene), essence(firstScene));
}

/** A host may forbid storage, or have it full. @param {(storage: any) => any} use */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}
