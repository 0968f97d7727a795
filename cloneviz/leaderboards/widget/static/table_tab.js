// What was assumed about the table. For an upload, each assumption can be changed here.

/** @import { Preview, ShownTable } from "./protocol" */
/** @import { Commands } from "./commands.js" */
/** @import { Controls } from "../../../widgets/static/controls.js" */
import { asNumber, labelled } from "../../../widgets/static/controls.js";
import { byPlace, div, html, join, set, show } from "../../../widgets/static/dom.js";

const FORMS = { wide: "models", transposed: "tasks", long: "single scores" };
const TASK_ROLES = { higher: "↑ higher", lower: "↓ lower", drop: "left out" };
const MODEL_ROLES = { keep: "ranked", drop: "left out" };
const ENCODINGS = [
  [null, "guess"],
  ["cp1252", "Western"],
  ["cp1250", "Central European"],
  ["cp1251", "Cyrillic"],
  ["cp1253", "Greek"],
  ["cp1254", "Turkish"],
  ["gb18030", "Simplified Chinese"],
  ["cp950", "Traditional Chinese"],
  ["cp932", "Japanese"],
  ["cp949", "Korean"],
  ["mac_roman", "Old Mac"],
];

/** @param {Controls<Commands>} controls */
export function tableTab(controls) {
  const [problem, notes] = [div("cv-problem"), html("ul")];
  const questions = div("cv-questions", ...questionsFor(controls));
  const lists = [
    roleList(controls, "Tasks, and which way is better", "tasks", TASK_ROLES),
    roleList(controls, "Models", "models", MODEL_ROLES),
  ];
  const about = "Return to the table that the other tabs show";
  const discard = controls.button("Go back", about, () => ({ do: "discard" }));
  const said = html("div", { class: "cv-notes", tabindex: 0 }, problem, discard, notes);
  const node = div("cv-table-tab", questions, said, ...lists.map((list) => list.node));
  /** @param {ShownTable} state */
  function draw({ preview, ...state }) {
    set(node, { "data-upload": Boolean(preview) });
    set(problem, { text: state.problem });
    show(discard, state.problem);
    show(questions, preview);
    const update = (item, note) =>
      set(item, { text: note.text, class: note.isDoubt && "cv-doubt" });
    join(notes, state.problem ? [] : state.notes, byPlace, () => html("li"), update);
    for (const list of lists) list.draw(preview);
  }
  return { node, draw };
}

/** @param {Controls<Commands>} controls */
function questionsFor(controls) {
  const settle = (option, value) => ({ do: /** @type {const} */ ("settle"), option, value });
  /** Values go through JSON, since some are lists. @param {(preview: Preview) => any[][]} options */
  const question = (text, option, options) => {
    const read = ({ preview }) => {
      const [offered, value] = [preview ? options(preview) : [], preview?.values[option] ?? null];
      const listed = offered.map(([x, name]) => [JSON.stringify(x), name]);
      const key = JSON.stringify(value);
      if (!listed.some(([x]) => x === key))
        listed.unshift([key, [value ?? "guess"].flat().join(" + ")]);
      show(label, offered.length > 1);
      return { options: listed, value: key };
    };
    const label = labelled(
      text,
      controls.choice(text, read, (key) => settle(option, JSON.parse(key))),
    );
    return label;
  };
  const typed = (text, option, parse) => {
    const read = ({ preview }) => {
      const value = preview?.values[option] ?? "";
      return value === false ? "none" : `${value}`;
    };
    return labelled(
      text,
      controls.field(text, read, () => (x) => settle(option, parse(x.trim()))),
    );
  };
  const columns = ({ headers }) => headers.map((x) => [[x], x || "(no header)"]);
  const ifLong = (options) => (preview) => (preview.values.form === "long" ? options(preview) : []);
  const same = (names) => () => names.map((x) => [x, x]);
  return [
    question("Sheet", "sheet", ({ sheets }) => sheets.map((name, k) => [k, name])),
    question("Rows are", "form", () => Object.entries(FORMS)),
    question("Names from", "model", columns),
    question("Tasks from", "task", ifLong(columns)),
    question(
      "Scores from",
      "score",
      ifLong(({ headers }) => headers.map((x) => [x, x])),
    ),
    question("Decimals", "decimal", () => [
      [null, "guess"],
      [".", "0.5"],
      [",", "0,5"],
    ]),
    question("a/b cells", "pairs", same(["mean", "first", "last", "ratio"])),
    question("Repeats", "repeated", same(["keep", "mean"])),
    typed("Gaps are", "missing", (x) =>
      x
        .split(",")
        .map((word) => word.trim())
        .filter(Boolean),
    ),
    typed("Header line", "header", headerLine),
    question("Encoding", "encoding", () => ENCODINGS),
  ];
}

/** @param {string} text */
function headerLine(text) {
  if (text.toLowerCase() === "none") return false;
  return text ? asNumber(text) : null;
}

/** @param {Controls<Commands>} controls @param {"tasks" | "models"} axis */
function roleList({ shell }, title, axis, roles) {
  const rows = div("cv-roles");
  const heading = html("b");
  const node = html("section", {}, heading, rows);
  function create({ key, name }) {
    const options = Object.entries(roles).map(([value, text]) => html("option", { value }, text));
    const list = html("select", { "aria-label": `Role of ${name}` }, ...options);
    list.addEventListener("change", () => shell.act({ do: "assign", key, role: list.value }, list));
    return html("label", { title: name }, html("span", {}, name), html("small"), list);
  }
  function update(row, { role, remark }) {
    const [, small, list] = row.children;
    set(row, { "data-role": role });
    set(small, { text: remark, title: remark });
    if (!shell.store.awaits(list)) list.value = role;
  }
  /** @param {Preview | null} preview */
  function draw(preview) {
    show(node, preview);
    const { listed, more } = preview?.[axis] ?? { listed: [], more: 0 };
    set(heading, { text: more ? `${title} (${more} more are not listed)` : title });
    join(rows, listed, ({ key }) => JSON.stringify(key), create, update);
  }
  return { node, draw };
}
