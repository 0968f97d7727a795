// How the table was read. For an upload, this is where its questions are answered.

/** @import { Answer, Preview, ShownTable } from "./protocol" */
/** @import { Commands } from "./commands.js" */
/** @import { Controls } from "../../../widgets/static/controls.js" */
import { button, labelled } from "../../../widgets/static/controls.js";
import { div, html, join, set, show } from "../../../widgets/static/dom.js";

const ROLES = { open: "?", higher: "↑ higher", lower: "↓ lower", drop: "left out", model: "names" };
const CORNER = { name: "Model", role: "", reason: "", canName: false };
const ENCODINGS = [
  ["", "guess"],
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

/** @param {Answer} answer */
const settle = (answer) => ({ do: /** @type {const} */ ("settle"), answer });

/** @param {Controls<Commands>} controls */
export function tableTab(controls) {
  /** @param {string} text @param {Answer} answer */
  const answerButton = (text, answer, title = "") =>
    button(text, title, (node) => controls.shell.act(settle(answer), node));
  const [heading, notes, given] = [html("b"), html("ul"), div("cv-buttons")];
  const about = "Return to the table that the other tabs show";
  const discard = controls.button("Go back", about, () => ({ do: "discard" }));
  const said = html("div", { class: "cv-notes", tabindex: 0 }, heading, notes, given, discard);
  const settings = div("cv-buttons", ...formControls(controls));
  const sheet = sheetView(controls);
  const node = div("cv-table-tab", said, html("section", {}, settings, sheet.node));

  /** @param {ShownTable} state */
  function draw({ preview, unread, ...state }) {
    set(node, { "data-upload": Boolean(preview) });
    set(heading, { text: unread && `${unread} is not read yet.` });
    show(discard, unread);
    show(node.children[1], preview);
    const item = ({ text, isDoubt, answers }) =>
      html(
        "li",
        { class: isDoubt && "cv-doubt" },
        text,
        div("cv-buttons", ...answers.map((x) => answerButton(x.text, x.answer))),
      );
    const takeBack = ({ text, option }) =>
      answerButton(`${text} ✕`, { [option]: null }, "Take this answer back");
    const byContent = (x) => JSON.stringify(x);
    join(notes, state.notes, byContent, item, () => {});
    join(given, preview?.given ?? [], byContent, takeBack, () => {});
    sheet.draw(preview);
  }
  return { node, draw };
}

/** What only the reader can know about a file's form. @param {Controls<Commands>} controls */
function formControls(controls) {
  const listed = (typed) => typed.split(",").flatMap((word) => word.trim() || []);
  const gaps = controls.field(
    "Gaps are",
    ({ preview }) => preview?.missing ?? "",
    () => (typed) => settle({ missing: listed(typed) }),
  );
  const encoding = controls.choice(
    "Encoding",
    ({ preview }) => ({ options: ENCODINGS, value: preview?.encoding ?? "" }),
    (name) => settle({ encoding: name || null }),
  );
  return [labelled("Gaps are", gaps), labelled("Encoding", encoding)];
}

/** The table, with a switch for each column and a box for each row. @param {Controls<Commands>} controls */
function sheetView({ shell }) {
  const [headers, body] = [html("tr"), html("tbody")];
  const table = html("table", {}, html("thead", {}, headers), body);
  const node = html("div", { class: "cv-sheet", tabindex: 0 }, table);

  function createHeader({ name, role }) {
    if (!role) return html("th", {}, name);
    const options = Object.entries(ROLES).map(([value, text]) => html("option", { value }, text));
    const list = html("select", { "aria-label": `Role of ${name}` }, ...options);
    list.addEventListener("change", () => {
      const asTask = { keep: [name], switches: { [name]: list.value === "lower" } };
      const isTask = ["higher", "lower"].includes(list.value);
      shell.act(settle(isTask ? asTask : { [list.value]: [name] }), list);
    });
    return html("th", { title: name }, html("span", {}, name), list, html("small"));
  }
  function drawHeader(header, { role, reason, canName }) {
    if (!role) return;
    const [, list, remark] = header.children;
    set(header, { "data-role": role });
    set(remark, { text: reason });
    for (const option of list.options)
      show(option, option.value === "model" ? canName : option.value !== "open");
    if (!shell.store.awaits(list)) list.value = role;
  }
  function createRow({ name }) {
    const box = html("input", { type: "checkbox" });
    box.addEventListener("change", () =>
      shell.act(settle({ [box.checked ? "keep" : "drop"]: [name] }), box),
    );
    return html("tr", {}, html("th", { title: name }, html("label", {}, box, name)));
  }

  /** @param {Preview | null} preview */
  function draw(preview) {
    const { columns = [], rows = [] } = preview ?? {};
    function drawRow(row, { role, cells }) {
      const box = row.querySelector("input");
      set(row, { "data-role": role });
      if (!shell.store.awaits(box)) box.checked = role === "keep";
      while (row.cells.length <= cells.length) row.insertCell();
      for (const [k, cell] of [...row.cells].slice(1).entries()) {
        set(cell, { text: cells[k] ?? "", "data-role": columns[k]?.role === "drop" && "drop" });
      }
    }
    const byName = ({ name }, k) => `${k} ${name}`;
    show(node, columns.length);
    join(headers, [CORNER, ...columns], byName, createHeader, drawHeader);
    join(body, rows, byName, createRow, drawRow);
  }
  return { node, draw };
}
