import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { paneFor } from "../../cloneviz/widgets/static/answers.js";
import { move, nearClones, removeSelected, select } from "../../cloneviz/widgets/static/edits.js";
import { editing } from "../../cloneviz/widgets/static/figure.js";
import { SceneStore } from "../../cloneviz/widgets/static/scene_store.js";
import { LIMITS, pretendKernel, RULES, sceneOf } from "./pretend.js";

const stateOf = (scene) => ({ scene, ready: "", step: 0, axiom: "", throws: 0, clears: 0 });

function storeWith(context, scene, answer = {}, manager = undefined) {
  const shown = { state: stateOf(scene), answer, author: "python", revision: 0 };
  const kernel = pretendKernel(
    shown,
    {
      start: scene,
      limits: LIMITS,
      rules: RULES,
      shapesOfNu: {},
      assigned: 0,
      undoSteps: 9,
      notUndone: ["select"],
    },
    manager,
  );
  const store = new SceneStore(kernel.model);
  context.after(store.line.listen(kernel.model));
  const places = () => store.state.scene.points.map(({ at }) => at[0]);
  return { ...kernel, store, places };
}

test("with no answer from Python, Delete removes the clone that was just made", (context) => {
  const { store, places, sent } = storeWith(context, sceneOf([[0], [5]]));
  store.apply(editing(nearClones, 1));
  store.apply(editing(removeSelected));
  assert.deepEqual(places(), [0, 5]);
  store.undo();
  assert.deepEqual([places().length, sent.length], [3, 3]);
});

test("a drag is one step to undo, and selecting is none", (context) => {
  const { store, places } = storeWith(context, sceneOf([[0], [5]]));
  for (const [x, gesture] of [..."aabb"].entries())
    store.apply(editing(move, 0, [x + 1]), { gesture });
  store.apply(editing(select, 1));
  store.undo();
  assert.deepEqual(places(), [2, 5]);
  store.undo();
  assert.deepEqual([places(), store.canUndo], [[0, 5], false]);
});

test("a slow kernel gets a drag's first step and its newest", async (context) => {
  const { store, sent, answer } = storeWith(
    context,
    sceneOf([[0], [5]], { rules: [{ name: "mine", own: true }] }),
  );
  for (let x = 1; x <= 5; x++) {
    store.apply(editing(move, 0, [x]), { gesture: "drag" });
    await pause(2);
  }
  assert.equal(sent.length, 1);
  answer({ author: store.line.name, revision: 1 });
  await pause(2);
  assert.deepEqual([sent.length, store.isInStep], [2, false]);
  answer({ revision: 2 });
  assert.deepEqual([sent.length, store.isInStep], [2, true]);
});

test("a scene from code replaces the page's as one step to undo, and an echo does not", (context) => {
  const { store, places, answer, publish } = storeWith(context, sceneOf([[0], [5]]));
  for (const x of [1, 2]) store.apply(editing(move, 0, [x]));
  answer({ state: stateOf(sceneOf([[1], [5]])), author: store.line.name, revision: 1 });
  assert.deepEqual(places(), [2, 5]);
  publish({ state: stateOf(sceneOf([[9]])), author: "python", revision: 2 });
  assert.deepEqual(places(), [9]);
  store.undo();
  assert.deepEqual(places(), [2, 5]);
});

test("a refused edit changes nothing and sends nothing", (context) => {
  const { store, places, sent } = storeWith(context, sceneOf([[0]]));
  assert.throws(() => store.apply(editing(removeSelected)), /at least one point/);
  assert.throws(() => store.apply(editing(nearClones, 20)), /at most 20 points/);
  assert.deepEqual([places(), sent, store.canUndo], [[0], [], false]);
});

test("Python's weights are stale for a newer scene, and withdrawn when Python is gone", (context) => {
  const rule = { name: "mine", own: true };
  const kernel = { status: "idle", connectionStatus: "connected" };
  const [scene, answer] = [
    sceneOf([[0], [5]], { rules: [rule] }),
    { panes: [{ weights: [0.4, 0.6] }] },
  ];
  const { store } = storeWith(context, scene, answer, { kernel, get_model() {} });
  const shown = () => [paneFor(store, rule).weights, Boolean(paneFor(store, rule).isStale)];
  store.apply(editing(removeSelected));
  assert.deepEqual(shown(), [[0.6], true]);
  kernel.status = "dead";
  store.line.watch();
  assert.deepEqual(shown(), [undefined, false]);
  assert.match(paneFor(store, rule).note, /need Python, which has stopped/);
  store.undo();
  assert.deepEqual(shown(), [[0.4, 0.6], false]);
});
