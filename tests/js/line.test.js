import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { Commands } from "../../cloneviz/leaderboards/widget/static/commands.js";
import { Line } from "../../cloneviz/widgets/static/line.js";
import { pretendKernel } from "./pretend.js";

function lineTo(context, manager) {
  const kernel = pretendKernel({}, {}, manager);
  let now = 0;
  const line = new Line(
    kernel.model,
    () => {},
    () => now,
  );
  context.after(line.listen(kernel.model));
  const wait = (ms) => {
    now += ms;
    line.watch();
  };
  return { ...kernel, line, wait };
}

const connected = (status) => ({ status, connectionStatus: "connected", isDisposed: false });

test("a lost message is sent again under its number, but not to a busy kernel", (context) => {
  const kernel = connected("busy");
  const { wait, sent, line } = lineTo(context, { kernel, get_model: () => {} });
  line.send({ state: 1 });
  wait(60_000);
  assert.deepEqual([sent.length, line.status], [1, "busy"]);
  kernel.status = "idle";
  wait(1);
  assert.deepEqual(sent[1], sent[0]);
});

test("only the newest message goes once the connection is back", (context) => {
  const kernel = { ...connected("idle"), connectionStatus: "connecting" };
  const { wait, sent, line } = lineTo(context, { kernel, get_model: () => {} });
  for (const state of [1, 2]) line.send({ state });
  assert.deepEqual([sent.length, line.status], [0, "gone"]);
  kernel.connectionStatus = "connected";
  wait(1);
  assert.deepEqual([sent.map(({ state }) => state), line.status], [[2], "live"]);
});

test("a host that hides its kernel is judged by its answers, and asked ever less often", (context) => {
  const { wait, answer, sent, line } = lineTo(context, { get_model: () => assert.fail("no") });
  wait(60_000);
  assert.equal(line.status, "live");
  line.send({});
  for (let second = 0; second < 100; second++) wait(1000);
  assert.equal(line.status, "silent");
  assert.ok(sent.length > 2 && sent.length < 8);
  answer();
  assert.equal(line.status, "live");
});

test("an exported page knows that it has no kernel", async (context) => {
  const { line } = lineTo(context, { get_model: async () => ({ comm_live: false }) });
  await pause();
  assert.deepEqual([line.status, line.hasPython], ["absent", false]);
});

test("the leaderboard's commands go in order, and only a gesture's waiting steps collapse", (context) => {
  const { model, sent, answer } = pretendKernel();
  const commands = new Commands(model);
  context.after(commands.line.listen(model));
  const errors = [];
  commands.listeners.add((error, cause) => error && errors.push([error, cause]));
  for (const [r, gesture] of [..."aaabb"].entries()) commands.apply({ r }, { gesture, cause: r });
  commands.undo();
  answer({}, "", { page: "another", number: 1 });
  assert.equal(sent.length, 1);
  for (const error of ["", "too large", "", ""]) answer({}, error);
  assert.deepEqual(
    sent.map((message) => message.r ?? message.do),
    [0, 2, 4, "undo"],
  );
  assert.deepEqual([errors, commands.isInStep], [[["too large", 2]], true]);
});
