// The page's verdicts, for tests/verdicts.py. Each line that comes in is a figure. Each line that
// goes out holds its verdicts, or a request for weights, which the next line answers.

import { createInterface } from "node:readline";
import { Bench } from "../../cloneviz/widgets/static/experiments/bench.js";
import { verdictOn } from "../../cloneviz/widgets/static/experiments/judge.js";
import { about, settingsOf } from "../../cloneviz/widgets/static/rules/catalogue.js";
import { Task } from "../../cloneviz/widgets/static/tasks.js";

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const read = async () => JSON.parse((await lines.next()).value ?? "null");
const store = {
  ask(request, [buffer]) {
    console.log(JSON.stringify({ request, numbers: [...new Float64Array(buffer)] }));
    return read();
  },
};

function withoutScenes({ curve, ...verdict }) {
  const steps = curve?.steps.map(({ value, gap }) => [value, gap.size]);
  return { ...verdict, steps, slope: curve?.slope };
}

for (let figure = await read(); figure; figure = await read()) {
  const { scene, setup, side, keys } = figure;
  const rule = scene.rules.at(side);
  const verdicts = {};
  await new Promise((done) => {
    new Task(store, done).want({ rule, settings: settingsOf(scene) }, async (weighAll) => {
      const bench = new Bench(scene, about(setup, rule), weighAll);
      for (const key of keys) verdicts[key] = withoutScenes(await verdictOn(bench, key));
    });
  });
  console.log(JSON.stringify({ verdicts }));
}
