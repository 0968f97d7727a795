// The leaderboard's page, put together: a toolbar, and one tab at a time.

import { Controls, labelled } from "../../../widgets/static/controls.js";
import { div, download, html, set, show } from "../../../widgets/static/dom.js";
import { historyKey, Shell } from "../../../widgets/static/shell.js";
/** @import { Model, ShownTable } from "./protocol" */
import { Commands } from "./commands.js";
import { rankingTab } from "./ranking_tab.js";
import { tableTab } from "./table_tab.js";
import { taskTab } from "./task_tab.js";
import { whyTab } from "./why_tab.js";

const STATUSES = {
  busy: "Python is busy. What you do will follow, in order.",
  silent: "Python is not answering, so this figure cannot change.",
  gone: "Python is out of reach. If it does not come back, run all cells again, or reload the app.",
  absent: "This figure needs Python to change, so try it in the notebook.",
};

/** @param {Controls<Commands>} controls */
function toolbar(controls) {
  const same = (names) => names.map((name) => [name, name]);
  const table = controls.choice(
    "Table",
    (state) => ({ options: Object.entries(state.choices.tables), value: state.table }),
    (name) => ({ do: "open_example", name }),
  );
  const by = controls.choice(
    "Rank by",
    (state) => ({ options: same(state.choices.by), value: state.by }),
    (value) => ({ do: "rank", by: value }),
  );
  const gaps = controls.choice(
    "Gaps",
    (state) => ({ options: same(state.choices.gaps), value: state.gaps ?? "" }),
    (value) => ({ do: "rank", gaps: value }),
  );
  const gapsLabel = labelled("Gaps", gaps);
  controls.shell.onDraw((state) => set(gapsLabel, { "data-unused": !state.gaps }));
  const save = (text, kind) =>
    controls.button(text, "As on screen", () => ({ do: "export", kind }));
  const { shell } = controls;
  const radius = controls.radius(
    // The default has more digits than its box has room for. What the reader typed stays whole.
    ({ r, usualR, length }) => ({
      r: r === usualR ? +r.toPrecision(3) : r,
      ends: [-1.5, 1.5].map((power) => Math.log10(usualR) + power),
      name: length || "r",
    }),
    (r) => ({ do: "rank", r }),
  );
  shell.onDraw(({ length }) => set(radius, { "data-unused": !length }));
  const kinds = ".csv,.tsv,.txt,.xlsx,.md,.html,.json,.jsonl";
  const upload = (text, about, command) =>
    controls.file(text, about, kinds, shell.state.uploadLimit, async (file, cause) =>
      shell.act({ do: command, name: file.name, data: await file.arrayBuffer() }, cause),
    );
  const parts = wanted(shell.state, {
    examples: () => labelled("Table", table),
    upload: () => upload("Upload", "Read your own table of scores", "upload"),
    by: () => labelled("Rank by", by),
    gaps: () => gapsLabel,
    r: () => radius,
    undo: () => controls.undo(),
    menu: () =>
      controls.menu(
        upload("Upload groups", "Read a file that gives each task's group", "upload_groups"),
        save("Download xlsx", "xlsx"),
        save("Download CSV", "csv"),
        save("Download report", "html"),
        save("Download weights", "weights"),
      ),
  });
  const node = div("cv-toolbar", ...parts);
  show(node, parts.length);
  return node;
}

/**
 * Makes those of the controls that this figure shows.
 * @param {ShownTable} state @param {Record<string, () => Node>} makers
 */
function wanted(state, makers) {
  return Object.entries(makers)
    .filter(([name]) => state.controls.includes(name))
    .map(([, make]) => make());
}

/** @param {Controls<Commands>} controls */
function ruleList(controls) {
  const read = ({ choices, rule }) => ({ options: Object.entries(choices.rules), value: rule });
  return labelled(
    "Rule",
    controls.choice("Rule", read, (name) => ({ do: "set_rule", name })),
  );
}

/** What the weights go by. @param {Controls<Commands>} controls */
function knowledge(controls) {
  const read = ({ known, used }) => {
    const sets = [[], ...known.map((name) => [name]), ...(known.length > 1 ? [known] : [])];
    show(node, known.length);
    const options = sets.map((names) => [`${names}`, names.join(" and ") || "scores alone"]);
    return { options, value: `${used}` };
  };
  const list = controls.choice("Weigh by", read, (x) => ({ do: "use", knowledge: x.split(",") }));
  const node = labelled("Weigh by", list);
  return node;
}

/** @param {{model: Model, el: HTMLElement}} host */
export function render({ model, el }) {
  const commands = new Commands(model);
  const shell = new Shell(commands, el);
  const controls = new Controls(shell);
  const tabs = {
    ranking: rankingTab(controls),
    tasks: taskTab(controls),
    why: whyTab(controls),
    table: tableTab(controls),
  };
  const openers = shell.state.tabs.map((tab) => {
    const opener = controls.button(tab[0].toUpperCase() + tab.slice(1), "", () => ({
      do: "open_tab",
      tab,
    }));
    set(opener, { role: "tab" });
    return opener;
  });
  shell.onDraw((state) => {
    const asked = commands.queue.findLast(({ command }) => "tab" in command)?.command;
    const open = asked?.do === "open_tab" ? asked.tab : state.tab;
    for (const [k, name] of state.tabs.entries()) {
      set(openers[k], { "aria-selected": `${name === open}` });
      show(tabs[name].node, name === open);
    }
    const doubts = state.notes.filter((note) => note.isDoubt).length;
    const tableOpener = openers[state.tabs.indexOf("table")];
    if (tableOpener) set(tableOpener, { "data-doubts": doubts > 0 && doubts });
    tabs[open].draw(state);
  });
  const lists = wanted(shell.state, {
    rules: () => ruleList(controls),
    weigh_by: () => knowledge(controls),
  });
  const tabBar = div(
    "cv-tabs",
    html("div", { role: "tablist" }, ...openers),
    div("cv-buttons", ...lists),
  );
  show(tabBar, openers.length > 1 || lists.length);
  shell.root.prepend(toolbar(controls), tabBar, ...shell.state.tabs.map((name) => tabs[name].node));
  shell.root.addEventListener("keydown", (event) => historyKey(event) === "undo" && shell.undo());
  shell.showStatus((status) => STATUSES[status]);
  const save = (message, buffers) => {
    if (message.page === commands.line.name) download(message.download, buffers[0]);
  };
  model.on("msg:custom", save);
  shell.cleanups.push(() => model.off("msg:custom", save));
  shell.root.classList.add("cv-leaderboard");
  return shell.start(model);
}
