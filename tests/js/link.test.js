import assert from "node:assert/strict";
import { test } from "node:test";
import { Link } from "../../cloneviz/_widgets/static/link.js";

/** A link to a pretend kernel, which answers when the test says so. */
function pretend(widget_manager) {
  const world = { now: 0, sent: [], heard: [], shown: { answers: {} }, listener: null };
  const model = {
    widget_manager,
    get: () => JSON.stringify(world.shown),
    on: (_, listener) => Object.assign(world, { listener }),
    off: () => Object.assign(world, { listener: null }),
    send: (message) => world.sent.push(message),
  };
  const onState = (answered, error) => world.heard.push([answered?.command.do, error]);
  world.link = new Link(model, onState, () => world.now);
  world.send = (command, more) => world.link.send({ command, ...more });
  world.answer = (error = "", { view, number } = world.sent.at(-1)) => {
    world.shown.answers[view] = { number, error };
    world.listener();
  };
  world.wait = (ms) => {
    world.now += ms;
    world.link.watch();
  };
  return world;
}

const connected = (status) => ({ status, connectionStatus: "connected", isDisposed: false });

test("commands go one at a time, in order", () => {
  const { send, answer, sent, link } = pretend();
  for (const id of [1, 3]) send({ do: "select", id });
  send({ do: "delete", id: 3 });
  assert.equal(sent.length, 1);
  for (let k = 0; k < 3; k++) answer();
  const summary = sent.map((message) => `${message.number} ${message.do} ${message.id}`);
  assert.deepEqual(summary, ["1 select 1", "2 select 3", "3 delete 3"]);
  assert.deepEqual(link.unanswered, []);
});

test("only waiting steps of one gesture collapse", () => {
  const { send, link } = pretend();
  for (const [gesture, r] of [
    ["a", 1],
    ["a", 2],
    ["a", 3],
    ["b", 4],
    ["b", 5],
  ]) {
    send({ do: "set_r", r, gesture });
  }
  send({ do: "undo" });
  send({ do: "undo" });
  const waiting = link.unanswered.map(({ command }) => command.r ?? command.do);
  assert.deepEqual(waiting, [1, 3, 5, "undo", "undo"]);
});

test("another view's answer, or a change from code, settles nothing", () => {
  const { send, answer, link, heard } = pretend();
  answer("", { view: "another", number: 1 });
  send({ do: "fit" });
  answer("not ours", { view: "another", number: 1 });
  assert.equal(link.unanswered.length, 1);
  assert.deepEqual(heard, [
    [undefined, ""],
    [undefined, ""],
  ]);
});

test("an error is told once, and only success calls done", () => {
  const { send, answer, heard } = pretend();
  const done = [];
  for (const k of [1, 2]) send({ do: "open" }, { done: () => done.push(k) });
  answer("damaged");
  answer();
  answer();
  assert.deepEqual(heard, [
    ["open", "damaged"],
    ["open", ""],
    [undefined, ""],
  ]);
  assert.deepEqual(done, [2]);
});

test("a lost command is sent again under its number, but not to a busy kernel", () => {
  const kernel = connected("busy");
  const { send, wait, sent, link } = pretend({ kernel, get_model: () => {} });
  send({ do: "clone", id: 0 });
  wait(60_000);
  assert.deepEqual([sent.length, link.status], [1, "busy"]);
  kernel.status = "idle";
  wait(1);
  assert.deepEqual(sent[1], sent[0]);
});

test("commands wait while the connection is down", () => {
  const kernel = { ...connected("idle"), connectionStatus: "connecting" };
  const { send, wait, sent, link } = pretend({ kernel, get_model: () => {} });
  wait(1);
  send({ do: "fit" });
  assert.deepEqual([sent.length, link.status], [0, "gone"]);
  kernel.connectionStatus = "connected";
  wait(1);
  assert.deepEqual([sent.length, link.status], [1, "live"]);
});

test("a host that hides its kernel is judged by its answers, and asked ever less often", () => {
  const { send, wait, answer, sent, link } = pretend({ get_model: () => assert.fail("no") });
  wait(60_000);
  assert.equal(link.status, "live");
  send({ do: "fit" });
  for (let second = 0; second < 100; second++) wait(1000);
  assert.equal(link.status, "silent");
  assert.ok(sent.length > 2 && sent.length < 8);
  answer();
  wait(1);
  assert.equal(link.status, "live");
});
