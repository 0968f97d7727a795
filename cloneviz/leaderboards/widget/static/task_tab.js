// The tasks: their map, their weights, and whom the chosen one shares with.

/** @import { ShownTable } from "./protocol" */
/** @import { Commands } from "./commands.js" */
/** @import { Controls } from "../../../widgets/static/controls.js" */
import { Bars } from "../../../widgets/static/bars.js";
import { clamp, shorten } from "../../../widgets/static/basics.js";
import { labelled } from "../../../widgets/static/controls.js";
import { div, html, set, svg } from "../../../widgets/static/dom.js";

const LETTERS = 80; // The style sheet cuts a name where its column ends.
const WITH_VOTERS = "Parts of this task's weight, by whom it shares those voters with.";
const WITHOUT_VOTERS = "Parts of this task's weight, by who would gain them if it were dropped.";

/** @param {ShownTable} state */
const taskColour = ({ colours, tasks, attack }, i) =>
  colours[i >= tasks.length - attack.copies ? 1 : 0];

/** @param {Controls<Commands>} controls */
export function taskTab(controls) {
  const { shell } = controls;
  const group = controls.field(
    "Group of this task",
    (state) => state.group,
    () => {
      const task = shell.state.tasks[shell.state.task];
      return (typed) => ({ do: "set_group", task, group: typed });
    },
  );
  const [ifDropped, aboutSharing] = [div("cv-dropped"), html("span")];
  const pick = (i) =>
    i in shell.state.tasks && shell.act({ do: "select_task", task: shell.state.tasks[i] });
  const map = svg("svg", { class: "cv-map", role: "img", "aria-label": "Map of the tasks" });
  const [weights, shares, sharing] = [new Bars(pick, 4), new Bars(pick, 2), html("span")];
  const section = (title, content, hint) =>
    html("section", {}, div("cv-title", title), content, div("cv-hint", hint));
  const node = div(
    "cv-tasks",
    section(
      "Map of the tasks",
      map,
      "Area is weight. The map is flat; the weights use the full distances.",
    ),
    section("Weights", weights.node, "│ is the uniform weight. Pick a task here or on the map."),
    section(sharing, shares.node, aboutSharing),
  );
  node.lastElementChild?.append(ifDropped);
  if (shell.state.controls.includes("group")) {
    node.lastElementChild?.append(labelled("Its group", group));
  }
  /** @param {ShownTable} state */
  function draw(state) {
    set(ifDropped, { text: state.ifDropped });
    set(aboutSharing, { text: state.hasVoters ? WITH_VOTERS : WITHOUT_VOTERS });
    const rows = state.tasks.map((label, i) => ({
      key: i,
      label,
      letters: LETTERS,
      value: state.weights[i],
      uniform: 1 / state.tasks.length,
      colour: taskColour(state, i),
      selected: i === state.task,
    }));
    weights.draw(rows.sort((a, b) => b.value - a.value));
    set(sharing, { text: `Sharing: ${state.tasks[state.task]}`, title: state.tasks[state.task] });
    shares.draw(sharingRows(state));
    drawMap(map, state, pick);
  }
  return { node, draw };
}

/** @param {ShownTable} state */
function drawMap(node, state, pick) {
  const [width, height, margin] = [340, 340, 26];
  const extent = (k) => [Math.min, Math.max].map((end) => end(...state.map.map((p) => p[k])));
  const [[left, right], [bottom, top]] = [extent(0), extent(1)];
  const scale = (width - 2 * margin) / (Math.max(right - left, top - bottom) || 1);
  const at = state.map.map(([x, y]) => [
    width / 2 + (x - (left + right) / 2) * scale,
    height / 2 - (y - (bottom + top) / 2) * scale,
  ]);
  const [x, y] = at[state.task];
  const lines = state.partners.map(([j, share]) =>
    svg("path", {
      d: `M${x},${y}L${at[j]}`,
      class: "cv-edges",
      style: `stroke-width:${1 + 10 * share}`,
    }),
  );
  const dots = state.tasks.map((name, i) => {
    const r = clamp(45 * Math.sqrt(state.weights[i]), 1.5, 20);
    const look = {
      fill: taskColour(state, i),
      class: i === state.task ? "cv-task cv-chosen" : "cv-task",
    };
    const dot = svg("circle", { cx: at[i][0], cy: at[i][1], r, ...look }, svg("title", {}, name));
    dot.addEventListener("click", () => pick(i));
    return dot;
  });
  const name = shorten(state.tasks[state.task], 34);
  const half = 4.8 * name.length;
  const place = { x: clamp(x, half, width - half), y: Math.max(14, y - 14) };
  const look = { class: "cv-name-tag", "text-anchor": "middle", style: "font-size:15px" };
  const tag = svg("text", { ...place, ...look }, name);
  set(node, { viewBox: `0 0 ${width} ${height}` });
  node.replaceChildren(...lines, ...dots, tag);
}

/** @param {ShownTable} state */
function sharingRows(state) {
  const row = (key, label, value, colour) => ({
    key,
    label,
    letters: LETTERS,
    value,
    colour,
    uniform: 0,
  });
  const partners = state.partners.map(([j, share]) =>
    row(j, state.tasks[j], share, taskColour(state, j)),
  );
  const rest = 1 - state.private - partners.reduce((sum, { value }) => sum + value, 0);
  const grey = state.colours.at(-1);
  return [
    row("own", "not shared", state.private, grey),
    ...partners,
    row("rest", "all others", Math.max(rest, 0), grey),
  ];
}
