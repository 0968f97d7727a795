import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { localVoting } from "../../cloneviz/widgets/static/local_voting.js";
import { voronoi } from "../../cloneviz/widgets/static/voronoi.js";

const SCENES = JSON.parse(readFileSync(new URL("../data/page-scenes.json", import.meta.url)));
const RULES = {
  discs: ({ points, r }) => localVoting(points, r, 2),
  diamonds: ({ points, r }) => localVoting(points, r, 1),
  squares: ({ points, r }) => localVoting(points, r, "inf"),
  voronoi: ({ points, box }) => voronoi(points, box).weights,
};

for (const [rule, weigh] of Object.entries(RULES)) {
  test(`${rule}: the page is within 1e-9 of Python on every scene`, (context) => {
    let worst = 0;
    for (const scene of SCENES) {
      const found = weigh(scene);
      const gap = Math.max(...scene.weights[rule].map((weight, k) => Math.abs(weight - found[k])));
      assert.ok(gap <= 1e-9, `${scene.name} is off by ${gap}`);
      worst = Math.max(worst, gap);
    }
    context.diagnostic(`The largest gap on ${SCENES.length} scenes is ${worst.toExponential(1)}.`);
  });
}
