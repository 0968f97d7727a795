// The Explorer's and the darts' page: one or two panes, the axiom panel, and ways to keep a scene.

function barRows(scene, pane) {
  const n = scene.points.length;
  const families = new Map();
  scene.points.forEach((p, i) => {
    const [value, estimate, selected] = [
      pane.weights[i],
      pane.estimates?.[i],
      p.id === scene.selected,
    ];
    const row = {
      key: p.id,
      label: p.label,
      colour: p.colour,
      value,
      uniform: 1 / n,
      estimate,
      selected,
    };
    families.set(p.family, [...(families.get(p.family) ?? []), row]);
  });
  return [...families].flatMap(([family, members]) => {
    const value = members.reduce((sum, row) => sum + row.value, 0);
    const change = pane.before ? `was ${pane.before[family].toFixed(3)}` : "";
    if (members.length === 1) return [{ ...members[0], change }];
    const { label, colour, key } = members[0];
    const total = {
      key: -1 - key,
      label: `${label} family`,
      colour,
      value,
      change,
      uniform: members.length / n,
    };
    return [
      { ...total, kind: "cv-total" },
      ...members.map((row) => ({ ...row, kind: "cv-member" })),
    ];
  });
}

class PaneView {
  constructor(actions) {
    this.stage = new Stage(actions);
    this.bars = new Bars((key) => actions.select(key < 0 ? -1 - key : key));
    this.title = html("div", { class: "cv-title" });
    this.problem = html("div", { class: "cv-error" });
    this.key = html("div", { class: "cv-hint" });
    const swatches = [1, 2, 3, 4].map((depth) =>
      html("span", { style: `--depth:${1 - 0.87 ** depth}` }, `${depth}`),
    );
    this.depths = html("span", { class: "cv-depths" }, "depth ", ...swatches, " …");
    const heading = html("div", { class: "cv-heading" }, this.title, this.depths);
    const side = html("div", { class: "cv-side" }, this.problem, this.bars.node, this.key);
    this.node = html("div", { class: "cv-pane" }, heading, this.stage.node, side);
    this.node.view = this;
  }

  draw(scene, pane, offences) {
    const dimension = scene.points[0].at.length;
    set(this.title, { text: pane.title + (dimension > 2 ? ` (in ${dimension}-D)` : "") });
    set(this.depths, { hidden: pane.picture === "discs" ? false : "" });
    set(this.problem, { text: pane.problem });
    const estimated = pane.error > 1e-4 ? ` Estimated, to ±${pane.error.toPrecision(1)}.` : "";
    const darts = pane.estimates ? " ◆ is the estimate, with its 95% error bar." : "";
    this.stage.draw(scene, pane, offences);
    this.bars.draw(pane.weights ? barRows(scene, pane) : []);
    const scale = `Bars run to ${+this.bars.scale.toFixed(3)}; │ marks the uniform weight.`;
    set(this.key, { text: pane.weights ? scale + estimated + darts : "" });
  }
}

function keepsakes(link, sceneText) {
  const box = html("textarea", {
    rows: 4,
    "aria-label": "The scene as text",
    placeholder: "Paste a scene here",
  });
  const note = html("span", { role: "status" });
  const open = button("Open this scene", "Show the scene in the box", () =>
    link.upload({ do: "open" }, new Blob([box.value])),
  );
  const drawer = html(
    "div",
    { class: "cv-drawer", hidden: "" },
    box,
    open,
    button("Close", "Hide the box", () => (drawer.hidden = true)),
    note,
  );
  const showDrawer = (text) => {
    drawer.hidden = false;
    box.value = text;
    note.textContent = "";
    box.select();
    box.focus();
  };
  // The box also serves where the page may not use the clipboard.
  const copy = () => {
    showDrawer(sceneText());
    navigator.clipboard?.writeText(box.value).then(
      () => (note.textContent = "Copied."),
      () => {},
    );
  };
  const hint = "Drag a point, or Tab to it and use the arrow keys. Double-click adds one.";
  const buttons = [
    button("Copy", "Copy the scene as text", copy),
    button("Paste", "Paste a scene that was copied", () => showDrawer("")),
    button("Download", "Save the scene as a file", () => download("scene.json", sceneText())),
    link.fileButton("Open", "Open a scene file", ".json", () => ({ do: "open" })),
    ...["svg", "png"].map((kind) =>
      button(kind.toUpperCase(), "Save a picture for slides", () =>
        link.send({ do: "export", kind }),
      ),
    ),
  ];
  return [
    html("div", { class: "cv-footer" }, html("span", { class: "cv-hint" }, hint), ...buttons),
    drawer,
  ];
}

function render({ model, el }) {
  const root = widgetRoot(el);
  const advice =
    "The weights are frozen, but Copy and Download still save the scene. Run the cell again, then Paste.";
  const link = new Link(model, root, onState, advice);
  const panes = html("div", { class: "cv-panes" });
  const panel = new AxiomPanel(link);
  const stages = () => [...panes.children].map((node) => node.view.stage);
  const isDragging = () => stages().some((stage) => stage.drag);
  let refocus = null;

  // The kernel's scene with the moves that it has not yet seen, so a handle never jumps back.
  function currentScene() {
    const scene = { ...link.state.scene };
    for (const { do: name, id, to } of link.unanswered) {
      if (!scene.points.some((p) => p.id === id)) continue;
      scene.selected = id;
      if (name !== "move") continue;
      scene.points = scene.points.map((p) =>
        p.id === id ? { ...p, at: [...to, ...p.at.slice(2)] } : p,
      );
    }
    return scene;
  }

  function withinBounds(at) {
    const { view, box, points } = link.state.scene;
    const inside = (x, k, corners) => (corners ? clamp(x, corners[0][k], corners[1][k]) : x);
    return at
      .slice(0, Math.min(2, points[0].at.length))
      .map((x, k) => inside(inside(x, k, view), k, box));
  }

  function send(command) {
    link.send(command);
    draw();
  }

  const actions = {
    move: (id, to, gesture) => send({ do: "move", id, to: withinBounds(to), gesture }),
    select: (id) => id !== currentScene().selected && send({ do: "select", id }),
    add: (at) => send({ do: "add", at: withinBounds(at) }),
    rest: () => panel.schedule(null, false),
    edit(command, stage) {
      refocus = stage;
      send(command);
    },
  };

  function draw() {
    const { state } = link;
    const scene = currentScene();
    scene.points = scene.points.map((p) => ({
      ...p,
      colour: state.colours[p.family % state.colours.length],
    }));
    set(panes, { "data-count": state.panes.length });
    join(
      panes,
      state.panes,
      byPlace,
      () => new PaneView(actions).node,
      (node, pane, side) => {
        node.view.draw(scene, pane, panel.offences(side));
      },
    );
  }

  function onState(answered) {
    draw();
    panel.draw(link.state);
    if (refocus && link.isIdle) {
      refocus.focus(link.state.scene.selected);
      refocus = null;
    }
    panel.schedule(answered, isDragging());
  }

  root.append(panes, panel.node, ...keepsakes(link, () => JSON.stringify(currentScene())));
  onState(null);
  return () => {
    link.close();
    clearTimeout(panel.timer);
    stages().forEach((stage) => stage.resizing.disconnect());
  };
}

export default { render };
