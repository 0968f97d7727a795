// The leaderboard page: a map of the tasks, their weights, who shares, and two linked rankings.

const percent = (share) => `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;
const section = (title, ...children) =>
  html("section", {}, html("div", { class: "cv-title" }, title), ...children);

function scrollWithin(list, row) {
  const offset = row.getBoundingClientRect().top - list.getBoundingClientRect().top;
  if (offset < 0 || offset > list.clientHeight - 20)
    list.scrollTop += offset - list.clientHeight / 2;
}

function taskColour(state, i) {
  return state.colours[i >= state.tasks.length - state.copies ? 1 : 0];
}

function drawMap(node, state, pick) {
  const [width, height, margin] = [400, 270, 26];
  const extent = (k) => [
    Math.min(...state.map.map((p) => p[k])),
    Math.max(...state.map.map((p) => p[k])),
  ];
  const [[left, right], [bottom, top]] = [extent(0), extent(1)];
  const scale = Math.min(
    (width - 2 * margin) / (right - left || 1),
    (height - 2 * margin) / (top - bottom || 1),
  );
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
    const attributes = { cx: at[i][0], cy: at[i][1], r, fill: taskColour(state, i) };
    const dot = svg(
      "circle",
      { ...attributes, class: i === state.task ? "cv-task cv-chosen" : "cv-task" },
      svg("title", {}, name),
    );
    dot.addEventListener("click", () => pick(i));
    return dot;
  });
  const anchor = x < 110 ? "start" : x > width - 110 ? "end" : "middle";
  const tag = svg(
    "text",
    { x, y: Math.max(14, y - 14), class: "cv-name-tag", "text-anchor": anchor },
    shorten(state.tasks[state.task], 30),
  );
  set(node, { viewBox: `0 0 ${width} ${height}` });
  node.replaceChildren(...lines, ...dots, tag);
}

function sharingRows(state) {
  const row = (key, label, value, colour) => ({ key, label, value, colour, uniform: 0 });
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

function drawRankings(node, { models }) {
  const rowHeight = 21;
  const ordered = (by) => [...models].sort((a, b) => a[by] - b[by]);
  const [before, after] = [ordered("plain"), ordered("weighted")];
  const list = (rows, by, title) =>
    html(
      "div",
      { class: `cv-ranks cv-${by}` },
      html("b", {}, title),
      ...rows.map((m) =>
        html(
          "div",
          { class: m.chosen ? "cv-chosen" : "", title: m.name },
          html("i", {}, `${m[by]}`),
          html("span", {}, m.name),
        ),
      ),
    );
  const y = (rows, m) => (rows.indexOf(m) + 1.5) * rowHeight;
  const lines = models.map((m) => {
    const way = m.chosen
      ? "cv-chosen"
      : m.weighted < m.plain
        ? "cv-up"
        : m.weighted > m.plain
          ? "cv-down"
          : "";
    return svg("path", {
      d: `M0,${y(before, m)}C50,${y(before, m)} 50,${y(after, m)} 100,${y(after, m)}`,
      class: way,
    });
  });
  const height = (models.length + 1) * rowHeight;
  const links = svg(
    "svg",
    { viewBox: `0 0 100 ${height}`, height, preserveAspectRatio: "none" },
    ...lines,
  );
  node.replaceChildren(
    list(before, "plain", "Plain ranking"),
    links,
    list(after, "weighted", "Weighted ranking"),
  );
}

function drawAttack(node, { attack, copies }) {
  if (!attack)
    return node.replaceChildren(
      "This model has gaps, so it has no rank. Pick another, or change Gaps.",
    );
  const card = (name, [rank, newRank, weight, newWeight]) =>
    html(
      "div",
      { class: "cv-card", "data-ranking": name, "data-before": rank, "data-after": newRank },
      html("span", {}, `${name} rank`),
      html("b", {}, copies ? `${rank} → ${newRank}` : `${rank}`),
      html(
        "span",
        {},
        `task's weight ${percent(weight)}${copies ? ` → ${percent(newWeight)}` : ""}`,
      ),
    );
  const ending = copies
    ? `. With ${copies} ${copies > 1 ? "copies" : "copy"} of it:`
    : ". Add copies of it with the slider.";
  const story = html(
    "div",
    {},
    html("b", {}, attack.model),
    " does best on ",
    html("b", {}, attack.task),
    ending,
  );
  node.replaceChildren(story, card("plain", attack.plain), card("weighted", attack.weighted));
}

function render({ model, el }) {
  const root = widgetRoot(el);
  const link = new Link(model, root, draw, "Run the cell again to go on.");
  const pick = (task) => Number.isInteger(task) && link.send({ do: "select", task });
  const map = svg("svg", { class: "cv-map", role: "img", "aria-label": "Map of the tasks" });
  const [weights, shares] = [new Bars(pick, 4, 25), new Bars(pick, 2, 25)];
  const [attack, rankings] = [
    html("div", { class: "cv-attack" }),
    html("div", { class: "cv-rankings" }),
  ];
  const [sharingTitle, notes] = [html("span"), html("ul")];
  const hint = (text) => html("div", { class: "cv-hint" }, text);
  const save = (text, kind) =>
    button(text, "Of the table itself, without the copies", () =>
      link.send({ do: "export", kind }),
    );
  root.append(
    attack,
    html(
      "div",
      { class: "cv-tasks" },
      section(
        "Map of the tasks",
        map,
        hint("Area is weight. For display only: the weights use the full distances."),
      ),
      section(
        "Weights",
        weights.node,
        hint("│ marks the uniform weight. Pick a task here or on the map."),
      ),
      section(
        sharingTitle,
        shares.node,
        hint("Parts of this task's weight, by whom it shares those voters with."),
      ),
    ),
    rankings,
    html("details", {}, html("summary", {}, "How the table was read and ranked"), notes),
    html(
      "div",
      { class: "cv-footer" },
      html("span", { class: "cv-hint" }, "Your own table: CSV, TSV, xlsx or Markdown."),
      link.fileButton(
        "Upload a table",
        "Read a table of scores",
        ".csv,.tsv,.txt,.xlsx,.md",
        ({ name }) => ({ do: "upload", name }),
      ),
      save("Download ranking", "ranking"),
      save("Download weights", "weights"),
    ),
  );

  function draw() {
    const { state } = link;
    const rows = state.tasks.map((label, i) => ({
      key: i,
      label,
      value: state.weights[i],
      uniform: 1 / state.tasks.length,
      colour: taskColour(state, i),
      selected: i === state.task,
    }));
    weights.draw(rows.sort((a, b) => b.value - a.value));
    set(sharingTitle, {
      text: `Sharing: ${state.tasks[state.task]}`,
      title: state.tasks[state.task],
    });
    const chosen = weights.node.byKey.get(state.task);
    requestAnimationFrame(() => scrollWithin(weights.node, chosen));
    shares.draw(sharingRows(state));
    drawMap(map, state, pick);
    drawAttack(attack, state);
    drawRankings(rankings, state);
    notes.replaceChildren(...state.notes.map((note) => html("li", {}, note)));
  }

  draw();
  return link.close;
}

export default { render };
