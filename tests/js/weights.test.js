import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { throwDarts } from "../../cloneviz/widgets/static/darts.js";
import { betaCdf } from "../../cloneviz/widgets/static/rules/radii.js";
import { weigh } from "../../cloneviz/widgets/static/rules/weigh.js";
import { cellsOf } from "../../cloneviz/widgets/static/votes.js";

const FILE = new URL("../data/page-scenes.json", import.meta.url);
const [CASES, ...SCENES] = JSON.parse(readFileSync(FILE));
const widestGap = (a, b) => Math.max(...a.map((x, k) => Math.abs(x - b[k])));
const asPoints = (places) => places.map((at, id) => ({ id, index: id, at }));

for (const [name, { rule, norm = 2, zeros = 0, within = 1e-9 }] of Object.entries(CASES)) {
  test(`${name}: the page is within ${within} of Python on every scene`, (context) => {
    const gaps = SCENES.filter(({ weights }) => weights[name]).map((scene) => {
      const places = scene.points.map((at) => [...at, ...Array(zeros).fill(0)]);
      const gap = widestGap(scene.weights[name], weigh(rule, { ...scene, norm }, places).weights);
      assert.ok(gap <= within, `${scene.name} is off by ${gap}`);
      return gap;
    });
    assert.ok(gaps.length >= 5);
    context.diagnostic(`On ${gaps.length} scenes, it is ${Math.max(...gaps).toExponential(1)}.`);
  });
}

test("the page throws the same darts as Python", () => {
  for (const { name, points, r, darts } of SCENES.filter(({ darts }) => darts)) {
    const { estimates } = throwDarts({ points: asPoints(points), r }, 2 ** 31 - 1, 200);
    assert.ok(widestGap(darts.flat(), estimates.flat()) < 1e-9, name);
  }
});

test("the first point's cells have the sizes that Python gives them", (context) => {
  let worst = 0;
  for (const { name, points: places, r, sizesByDepth } of SCENES.filter((x) => x.sizesByDepth)) {
    for (const [norm, sizes] of Object.entries(sizesByDepth)) {
      const [points, found] = [asPoints(places), sizes.map(() => 0)];
      const pane = { picture: "discs", norm: +norm || norm };
      for (const { depth, area } of cellsOf({ points, r }, pane, points[0]))
        found[depth - 1] += area;
      const gap = widestGap(sizes, found) / sizes.reduce((sum, size) => sum + size);
      assert.ok(gap < 1e-4, `${name} is off by ${gap} of a ball in norm ${norm}`);
      worst = Math.max(worst, gap);
    }
  }
  context.diagnostic(`The largest gap is ${worst.toExponential(1)} of a ball.`);
});

test("the Beta distribution has its closed forms", () => {
  for (const x of [0, 1e-9, 0.2, 0.5, 0.93, 1]) {
    const arcsine = (2 / Math.PI) * Math.asin(Math.sqrt(x));
    const found = [
      [0.5, 0.5],
      [2, 2],
      [1, 400],
    ].map((shape) => betaCdf(shape)(x));
    assert.ok(widestGap([arcsine, 3 * x ** 2 - 2 * x ** 3, 1 - (1 - x) ** 400], found) < 1e-12);
  }
});
