import assert from "node:assert/strict";
import { test } from "node:test";
import { boxGrip } from "../../cloneviz/_widgets/static/grips.js";
import { predicted } from "../../cloneviz/_widgets/static/predict.js";
import { barRows } from "../../cloneviz/_widgets/static/rows.js";

const sceneOf = (families) => ({
  points: families.map((family, id) => ({ id, index: id, family, label: `P${id}`, at: [id, 1] })),
  selected: 0,
  r: 1,
  box: [
    [-1, 0],
    [5, 3],
  ],
});

test("waiting commands show at once, and leave the kernel's scene alone", () => {
  const scene = sceneOf([0, 1, 2]);
  const commands = [
    { do: "move", id: 0, to: [4, 2] },
    { do: "delete", id: 2 },
    { do: "select", id: 2 },
  ];
  const { points, selected } = predicted(scene, commands);
  assert.deepEqual(
    [points.map((p) => p.at), selected],
    [
      [
        [4, 2],
        [1, 1],
      ],
      1,
    ],
  );
  assert.deepEqual(scene, sceneOf([0, 1, 2]));
});

test("a large family folds to its total and its selected member", () => {
  const scene = { ...sceneOf([0, 1, 1, 1, 1, 1, 2, 2]), selected: 3 };
  const labels = (room, wishes = new Map()) =>
    barRows(scene, { weights: Array(8).fill(1 / 8) }, room, wishes).map((row) => row.label);
  assert.deepEqual(labels(6), ["P0", "P1 family (5)", "P3", "P6 family (2)", "P6", "P7"]);
  assert.equal(labels(10).length, 10);
  assert.equal(labels(6, new Map([[1, true]])).length, 10);
});

test("no wall of the box passes a point", () => {
  const scene = sceneOf([0, 1, 2]);
  assert.deepEqual(boxGrip(scene, [1, 0]).to([0, 9]).box, [
    [-1, 1],
    [2, 3],
  ]);
  assert.deepEqual(boxGrip(scene).to([9, -0.5]).box, [
    [0, -0.5],
    [6, 2.5],
  ]);
});
