import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { numberIn } from "../../cloneviz/course/static/answer_field.js";
import { Refusal, shortenApart } from "../../cloneviz/widgets/static/basics.js";
import { checkScene } from "../../cloneviz/widgets/static/checks.js";
import * as edits from "../../cloneviz/widgets/static/edits.js";
import { setRule } from "../../cloneviz/widgets/static/figure.js";
import { boxGrip } from "../../cloneviz/widgets/static/grips.js";
import { nameTags } from "../../cloneviz/widgets/static/name_tags.js";
import { barRows } from "../../cloneviz/widgets/static/rows.js";
import { sceneAsText, sceneFromText } from "../../cloneviz/widgets/static/scene_file.js";
import { View } from "../../cloneviz/widgets/static/view.js";
import { LIMITS, RULES, sceneOf } from "./pretend.js";

const inPairs = (...numbers) => numbers.flatMap((x, k) => (k % 2 ? [] : [[x, numbers[k + 1]]]));
const BOX = inPairs(-1, 0, 5, 3);
const ROW = sceneOf(inPairs(0, 1, 1, 1, 2, 1), { box: BOX });
const SETUP = { rules: RULES, ownRules: [] };
const sample = (name) => readFileSync(new URL(`../data/${name}`, import.meta.url), "utf8");

test("edits leave the old scene alone, and keep every point in the box", () => {
  const before = structuredClone(ROW);
  let scene = edits.move(ROW, 0, [-9, 9]);
  assert.deepEqual(scene.points[0].at, [-1, 3]);
  scene = edits.add(edits.nearClones(edits.clone(scene), 3));
  checkScene(edits.fitView(scene), LIMITS);
  assert.equal(
    scene.points.map((p) => `${p.label}:${p.family}`).join(" "),
    "A:0 B:1 C:2 A2:0 A3:0 A4:0 A5:0 D:3",
  );
  assert.deepEqual(ROW, before);
});

test("edits keep the coordinates that are not drawn", () => {
  const scene = edits.nearClones(edits.move(sceneOf([[0, 0, 7]]), 0, [1, 2]), 1);
  assert.deepEqual([scene.points[0].at, scene.points[1].at[2]], [[1, 2, 7], 7]);
  assert.equal(edits.add(sceneOf([[0]])).points[1].at.length, 1);
});

test("ν and the box go and return with their rule", () => {
  const scene = sceneOf(inPairs(1, 1, 2, 1), { rules: [{ name: "f_nu", nu: [3, 1] }] });
  let figure = setRule({ scene, start: scene, spareBox: null }, 0, { name: "voronoi" });
  figure = { ...figure, scene: edits.setBox(figure.scene, inPairs(0, 0, 4, 2)) };
  figure = setRule(figure, 0, { name: "f_nu", nu: [1, 1] });
  assert.deepEqual(figure.scene, scene);
  figure = { ...figure, scene: edits.move(figure.scene, 1, [7, 1]) };
  assert.deepEqual(setRule(figure, 1, { name: "voronoi" }).scene.box, inPairs(0, 0, 7, 2));
  assert.deepEqual(setRule({ scene: ROW, start: ROW }, 0, { name: "uniform" }).scene.box, BOX);
});

for (const name of ["scene-v1.json", "scene-v2.json"]) {
  test(`${name} opens whole, also from a chat's code fence`, () => {
    for (const text of [sample(name), `\n\`\`\`json\n${sample(name)}\n\`\`\`\n`]) {
      assert.deepEqual(JSON.parse(sceneAsText(sceneFromText(text, SETUP))), {
        norm: 2,
        ...JSON.parse(sample(name)),
        version: 2,
      });
    }
  });
}

test("a file with any one value spoilt is refused with its cause", () => {
  const open = (text) => checkScene(sceneFromText(text, SETUP), LIMITS);
  const paths = (x) =>
    Object.entries(x).flatMap(([key, inner]) => [
      [key],
      ...(inner && typeof inner === "object" ? paths(inner).map((rest) => [key, ...rest]) : []),
    ]);
  const whole = JSON.parse(sceneAsText({ ...ROW, norm: 1, rules: [{ name: "f_nu", nu: [1, 2] }] }));
  for (const path of paths(whole)) {
    for (const spoilt of [{}, [[]], ""]) {
      const file = structuredClone(whole);
      path.slice(0, -1).reduce((holder, key) => holder[key], file)[path.at(-1)] = spoilt;
      assert.throws(() => open(JSON.stringify(file)), Refusal, `${path}`);
    }
  }
  assert.throws(() => open(" \n"), /nothing to open/);
  assert.throws(() => open(JSON.stringify({ ...whole, version: 3 })), /Upgrade cloneviz/);
});

test("a large family folds to its total and its selected member", () => {
  const points = [0, 1, 1, 1, 1, 1, 2, 2].map((family, id) => ({
    id,
    index: id,
    family,
    label: `P${id}`,
  }));
  const labels = (room, wishes = new Map()) =>
    barRows({ points, selected: 3 }, { weights: Array(8).fill(1 / 8) }, room, wishes).map(
      (row) => row.label,
    );
  assert.deepEqual(labels(6), ["P0", "P1's family of 5", "P3", "P6's family of 2", "P6", "P7"]);
  assert.equal(labels(10).length, 10);
  assert.equal(labels(6, new Map([[1, true]])).length, 10);
});

test("no wall of the box passes a point", () => {
  const boxAfter = (sides, to) => boxGrip(ROW, sides).to(to)({ scene: ROW }).scene.box;
  assert.deepEqual(boxAfter([1, 0], [0, 9]), inPairs(-1, 1, 2, 3));
  assert.deepEqual(boxAfter(undefined, [9, -0.5]), inPairs(0, -0.5, 6, 2.5));
});

test("long names do not cover each other, and the selected point always has its name", () => {
  const scene = sceneOf(
    [0, 1, 2, 3, 4, 5, 6, 7].map((k) => [k / 2, 1]),
    { selected: 4 },
  );
  for (const point of scene.points) point.label = `a long name, ${point.label}`;
  const ruler = { height: 13, widthOf: (text) => 8 * text.length };
  const tags = nameTags(new View(scene, [600, 400]), scene, [], ruler);
  const covers = (a, b) => a !== b && Math.abs(a.y - b.y) < 13 && Math.abs(a.x - b.x) < 8 * 14;
  assert.ok(tags.length >= 4 && !tags.some((a) => tags.some((b) => covers(a, b))));
  assert.equal(tags[0].text, "a long name, E");
});

test("a near clone never lands on another", () => {
  const three = edits.nearClones(edits.select(edits.nearClones(ROW, 1), 0), 1);
  const again = edits.nearClones(edits.select(edits.removeSelected(edits.select(three, 3)), 0), 1);
  assert.equal(new Set(again.points.map(({ at }) => `${at}`)).size, 5);
});

test("similar names stay apart when they are shortened", () => {
  const names = ["European", "world"].map((place) => `MMLU high school ${place} history (5-shot)`);
  assert.deepEqual(shortenApart([...names, "A"], 18), [
    "…European history…",
    "…world history (5…",
    "A",
  ]);
});

test("an answer's field reads numbers as people write them", () => {
  const written = ["0.25", " 1 / 4 ", "25%", "0,25", "¼", "1/2/2", "2,000", "−3"];
  assert.deepEqual(written.map(numberIn), [0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 2000, -3]);
  assert.ok(["", "a quarter", "1/", "1½", "0.2 0.3"].map(numberIn).every(Number.isNaN));
});
