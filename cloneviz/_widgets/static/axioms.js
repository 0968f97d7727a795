// The axiom panel, and the timing of its measurements.

const MARKS = { broken: "✗ broken", holds: "✓ no gap", idle: "– untested" };
const NOT_PROMISED = new Set([5, 8]);
const REST_MS = 120;
const PATIENCE_SECONDS = 0.06;

class AxiomPanel {
  constructor(link) {
    this.link = link;
    this.nextAudit = 0;
    [this.head, this.body] = [html("tr"), html("tbody")];
    const note =
      "Measured on this scene, by cloning or nudging the selected point. The dashed ring is where " +
      "“far” begins. Points that break an axiom are circled. * gᵣ does not promise 5 or 8.";
    this.node = html(
      "div",
      { class: "cv-axioms" },
      html("table", {}, html("thead", {}, this.head), this.body),
      html("p", { class: "cv-hint" }, note),
    );
  }

  draw({ axioms, panes, quickest }) {
    set(this.node, { hidden: axioms ? false : "", "data-stale": String(quickest != null) });
    if (!axioms) return;
    const titles = ["Axiom", ...panes.map((pane) => pane.title)];
    join(
      this.head,
      titles,
      byPlace,
      () => html("th"),
      (node, text) => set(node, { text }),
    );
    const createCell = () => html("td", {}, html("b"), html("span"));
    join(
      this.body,
      axioms,
      (axiom) => axiom.key,
      () => html("tr"),
      (row, axiom) => {
        set(row, {
          "data-axiom": axiom.key,
          class: NOT_PROMISED.has(axiom.number) ? "cv-optional" : "",
        });
        join(row, [axiom, ...axiom.readings], byPlace, createCell, (cell, reading, column) => {
          const [mark, sentence] = cell.children;
          const title = `${axiom.number} ${axiom.name}${NOT_PROMISED.has(axiom.number) ? "*" : ""}`;
          const gap = reading.gap === null ? "" : ` ${reading.gap?.toFixed(3)}`;
          set(mark, {
            text: column
              ? MARKS[reading.status] + (reading.status === "broken" ? `, gap${gap}` : "")
              : title,
          });
          set(sentence, { text: column ? reading.text : axiom.meaning });
          if (column)
            set(cell, {
              "data-status": reading.status,
              "data-gap": reading.gap ?? false,
              class: reading.stale ? "cv-stale" : "",
            });
        });
      },
    );
  }

  // The numbers of the broken axioms, by the ids of the points that break them.
  offences(side) {
    const found = new Map();
    for (const { number, readings } of this.link.state.axioms ?? []) {
      for (const id of readings[side].ids) found.set(id, [...(found.get(id) ?? []), number]);
    }
    return found;
  }

  // Measure when the pointer rests. While it moves, take no more than a twentieth of the time.
  schedule(answered, isDragging) {
    const now = performance.now();
    const wasAudit = answered?.command.do === "audit";
    if (wasAudit) this.nextAudit = now + 20 * (now - answered.sentAt);
    else this.movedAt = now;
    clearTimeout(this.timer);
    // A slow reading would stall the drag, so it waits until the point is let go.
    const patience = isDragging ? PATIENCE_SECONDS : undefined;
    const { quickest } = this.link.state;
    if (quickest == null || quickest > patience) return;
    const ask = (seconds) => this.link.send({ do: "audit", seconds, patience });
    if (isDragging && !wasAudit && now > this.nextAudit) {
      this.nextAudit = Infinity;
      ask(0.004);
    } else {
      const wait = isDragging ? this.movedAt + REST_MS - now : 0;
      this.timer = setTimeout(() => this.link.isIdle && ask(0.03), wait);
    }
  }
}
