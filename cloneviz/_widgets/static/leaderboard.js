// The leaderboard's page, put together: a toolbar, and one tab at a time.

/** @import { Model, ShownTable } from "./protocol" */
import { Controls, labelled } from "./controls.js";
import { div, html, set, show } from "./dom.js";
import { rankingTab } from "./ranking_tab.js";
import { isUndoKey, Shell, waysBack } from "./shell.js";
import { tableTab } from "./table_tab.js";
import { taskTab } from "./task_tab.js";
import { whyTab } from "./why_tab.js";

/** @param {Controls<ShownTable>} controls */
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
  const kinds = ".csv,.tsv,.txt,.xlsx,.md,.html,.json,.jsonl";
  return div(
    "cv-toolbar",
    labelled("Table", table),
    controls.file("Upload", "Read your own table of scores", kinds, ({ name }) => ({
      do: "upload",
      name,
    })),
    labelled("Rank by", by),
    gapsLabel,
    controls.radius(
      (state) => state,
      (r) => ({ do: "rank", r }),
    ),
    controls.undo(),
    controls.menu(
      save("Download xlsx", "xlsx"),
      save("Download CSV", "csv"),
      save("Download report", "html"),
      save("Download weights", "weights"),
    ),
  );
}

/** What the weights go by. @param {Controls<ShownTable>} controls */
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
function render({ model, el }) {
  /** @type {Shell<ShownTable>} */
  const shell = new Shell(model, el);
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
    const asked = shell.link.unanswered.findLast(({ command }) => "tab" in command)?.command;
    const open = asked?.do === "open_tab" ? asked.tab : state.tab;
    for (const [k, name] of state.tabs.entries()) {
      set(openers[k], { "aria-selected": `${name === open}` });
      show(tabs[name].node, name === open);
    }
    const doubts = state.notes.filter((note) => note.isDoubt).length + (state.problem ? 1 : 0);
    set(openers[state.tabs.indexOf("table")], { "data-doubts": doubts > 0 && doubts });
    tabs[open].draw(state);
  });
  shell.root.prepend(
    toolbar(controls),
    div("cv-tabs", html("div", { role: "tablist" }, ...openers), knowledge(controls)),
    ...shell.state.tabs.map((name) => tabs[name].node),
  );
  shell.root.addEventListener("keydown", (event) => isUndoKey(event) && shell.act({ do: "undo" }));
  shell.advice.append(
    html("b", {}, "The kernel is gone or out of reach, so this is frozen."),
    waysBack(),
    "Then upload your table again, if you had one.",
  );
  return shell.start();
}

export default { render };
