// The picture that points are dragged in. It reports gestures to `actions` and keeps no scene.

const GRAB_PIXELS = { mouse: 16, pen: 16, touch: 28 };
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

class View {
  constructor([[left, bottom], [right, top]], width, height) {
    Object.assign(this, { width, height, centre: [(left + right) / 2, (bottom + top) / 2] });
    this.scale = Math.min(width / (right - left), height / (top - bottom));
  }

  toPixels([x, y = 0]) {
    const px = this.width / 2 + (x - this.centre[0]) * this.scale;
    const py = this.height / 2 - (y - this.centre[1]) * this.scale;
    return [Math.round(10 * px) / 10, Math.round(10 * py) / 10];
  }

  fromPixels([px, py]) {
    const [x, y] = this.centre;
    return [x + (px - this.width / 2) / this.scale, y - (py - this.height / 2) / this.scale];
  }
}

class Stage {
  constructor(actions) {
    this.actions = actions;
    const maskName = uniqueName();
    this.maskShapes = svg("g", { fill: "black", "fill-rule": "evenodd" });
    const all = { width: "100%", height: "100%" };
    const mask = svg(
      "mask",
      { id: maskName },
      svg("rect", { ...all, fill: "white" }),
      this.maskShapes,
    );
    this.cell = svg("rect", {
      ...all,
      class: "cv-cell",
      mask: `url(#${maskName})`,
      display: "none",
    });
    [this.shapes, this.handles, this.labels] = [svg("g"), svg("g"), svg("g")];
    this.svg = svg(
      "svg",
      { role: "group", "aria-label": "Points" },
      mask,
      this.shapes,
      this.cell,
      this.handles,
      this.labels,
    );
    this.tip = html("div", { class: "cv-tip" });
    this.node = html("div", { class: "cv-stage" }, this.svg, this.tip);

    this.size = [600, 400];
    this.resizing = new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width) this.size = [contentRect.width, contentRect.height];
      if (this.scene) this.draw(this.scene, this.pane, this.offences);
    });
    this.resizing.observe(this.node);
    const on = (name, listener, options) => this.svg.addEventListener(name, listener, options);
    on("pointerdown", (event) => this.press(event));
    on("pointermove", (event) => (this.drag ? this.pull(event) : this.hover(this.pixels(event))));
    on("pointerup", (event) => this.release(event));
    on("pointercancel", (event) => this.release(event));
    on("pointerleave", (event) => event.pointerType !== "touch" && this.hover(null));
    on("mousedown", (event) => this.drag && event.stopPropagation());
    // A finger on a point drags it; a finger anywhere else still scrolls the page.
    on("touchstart", (event) => this.drag && event.preventDefault(), { passive: false });
    on("dblclick", (event) => {
      if (!this.under(event).length) actions.add(this.view.fromPixels(this.pixels(event)));
    });
  }

  draw(scene, pane, offences) {
    Object.assign(this, { scene, pane, offences, view: new View(scene.view, ...this.size) });
    const shapes = picture(this.view, scene, pane);
    join(
      this.shapes,
      shapes,
      (shape, i) => shape.class + i,
      () => svg("path"),
      set,
    );
    join(
      this.handles,
      scene.points,
      (p) => p.id,
      (p) => this.createHandle(p.id),
      (node, p) => {
        const isOptional = offences.get(p.id)?.every((number) => NOT_PROMISED.has(number));
        const offence = offences.has(p.id)
          ? ` cv-offending${isOptional ? " cv-optional" : ""}`
          : "";
        const marks = (p.id === scene.selected ? " cv-selected" : "") + offence;
        set(node, {
          class: `cv-handle${marks}`,
          transform: `translate(${this.view.toPixels(p.at)})`,
          fill: p.colour,
        });
        set(node, {
          "data-label": p.label,
          "aria-label": `${p.label} at ${p.at.slice(0, 2).join(", ")}`,
        });
      },
    );
    join(
      this.labels,
      [...this.nameTags(), ...rulerTags(this.view, scene)],
      byPlace,
      () => svg("text"),
      set,
    );
  }

  // Points too close for a label each share one.
  nameTags() {
    const { scene, view, offences } = this;
    const heaps = [];
    for (const p of scene.points) {
      const at = view.toPixels(p.at);
      const reach = (heap) =>
        heap.members[0].family === p.family ? Math.max(24, 0.6 * scene.r * view.scale) : 16;
      const heap = heaps.find((other) => distance(other.at, at) < reach(other));
      if (heap) heap.members.push(p);
      else heaps.push({ at, members: [p] });
    }
    return heaps.map(({ at, members }) => {
      const names = members.slice(0, members.length === 2 ? 2 : 1).map((p) => p.label);
      const broken = [...new Set(members.flatMap((p) => offences.get(p.id) ?? []))]
        .filter((n) => !NOT_PROMISED.has(n))
        .sort();
      const text =
        names.map((name) => shorten(name, 18)).join(", ") +
        (members.length > 2 ? ` +${members.length - 1}` : "");
      const top = Math.min(...members.map((p) => view.toPixels(p.at)[1]));
      const anchor = at[0] < 90 ? "start" : at[0] > view.width - 90 ? "end" : "middle";
      const y = top > 34 ? top - (broken.length ? 21 : 16) : at[1] + 30;
      return {
        class: "cv-name-tag",
        x: at[0],
        y,
        "text-anchor": anchor,
        text: text + (broken.length ? ` · ✗ axiom ${broken.join(", ")}` : ""),
      };
    });
  }

  createHandle(id) {
    const rings = [
      ["cv-alarm", 16],
      ["cv-halo", 11.5],
      ["cv-core", 7.5],
    ];
    const node = svg(
      "g",
      { tabindex: 0, role: "button" },
      ...rings.map(([name, r]) => svg("circle", { class: name, r })),
    );
    node.addEventListener("focus", () => this.drag || this.actions.select(id));
    node.addEventListener("keydown", (event) => this.key(event, id));
    return node;
  }

  focus(id) {
    this.handles.byKey.get(id)?.focus({ preventScroll: true });
  }

  pixels(event) {
    const { left, top } = this.svg.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  // The points within reach of the pointer, nearest first.
  under(event) {
    const pointer = this.pixels(event);
    const away = (p) => distance(this.view.toPixels(p.at), pointer);
    const near = this.scene.points.filter((p) => away(p) <= (GRAB_PIXELS[event.pointerType] ?? 16));
    near.sort((p, q) => away(p) - away(q));
    return near.filter((p) => away(p) <= away(near[0]) + 4);
  }

  press(event) {
    if (event.button !== 0 || this.drag) return;
    const heap = this.under(event);
    if (!heap.length) return this.hover(this.pixels(event));
    const held = heap.find((p) => p.id === this.scene.selected);
    const point = held ?? heap[0];
    const [start, centre] = [this.pixels(event), this.view.toPixels(point.at)];
    const ids = heap.map((p) => p.id).sort((a, b) => a - b);
    this.drag = {
      id: point.id,
      pointer: event.pointerId,
      gesture: uniqueName(),
      from: point.at,
      start,
      grab: [centre[0] - start[0], centre[1] - start[1]],
      next: held ? ids[(ids.indexOf(point.id) + 1) % ids.length] : point.id,
    };
    event.preventDefault();
    this.svg.setPointerCapture(event.pointerId);
    this.hover(null);
    this.focus(point.id);
    this.actions.select(point.id);
  }

  pull(event) {
    const { drag } = this;
    if (event.pointerId !== drag.pointer) return;
    const [x, y] = this.pixels(event);
    drag.hasMoved ||= distance([x, y], drag.start) > 2;
    if (!drag.hasMoved) return;
    const to = this.view.fromPixels([x + drag.grab[0], y + drag.grab[1]]);
    // Round to under a pixel, for readable coordinates; with Shift, to a coarse grid.
    const step = event.shiftKey
      ? this.scene.r / 4
      : 10 ** Math.floor(Math.log10(1.5 / this.view.scale));
    this.actions.move(
      drag.id,
      to.map((x) => +(Math.round(x / step) * step).toPrecision(15)),
      drag.gesture,
    );
  }

  release(event) {
    const { drag } = this;
    if (event.pointerId !== drag?.pointer) return;
    this.drag = null;
    if (event.type === "pointercancel") this.actions.move(drag.id, drag.from, drag.gesture);
    // A click on a heap of clones selects the next one, so that each stays within reach.
    else if (!drag.hasMoved) this.focus(drag.next);
    this.actions.rest();
  }

  hover(pixels) {
    const { scene, view } = this;
    const cell =
      pixels && this.pane.picture === "discs" && cellAt(view, scene, view.fromPixels(pixels));
    const isShown = Boolean(cell?.members?.length);
    set(this.cell, { display: isShown ? "inline" : "none" });
    set(this.tip, { text: isShown ? describeCell(cell.members) : "" });
    if (isShown)
      join(
        this.maskShapes,
        cell.mask,
        byPlace,
        () => svg("path"),
        (node, d) => set(node, { d }),
      );
  }

  key(event, id) {
    const { actions, scene } = this;
    const isCommand = event.ctrlKey || event.metaKey;
    if (event.key in ARROWS) {
      const step = scene.r * (event.shiftKey ? 0.25 : 0.05);
      const [x, y = 0] = scene.points.find((p) => p.id === id).at;
      const to = [x, y].map((value, k) => +(value + step * ARROWS[event.key][k]).toPrecision(14));
      actions.move(id, to, `keys ${id}`);
    } else if (event.key === "Delete" || event.key === "Backspace")
      actions.edit({ do: "delete" }, this);
    else if (event.key.toLowerCase() === "c" && !isCommand)
      actions.edit({ do: "clone", near: +event.shiftKey }, this);
    else if (event.key === "z" && isCommand) actions.edit({ do: "undo" }, this);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }
}
