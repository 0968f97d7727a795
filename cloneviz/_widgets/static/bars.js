// Weight bars. A row is {key, label, value, uniform, colour} and perhaps
// {kind, selected, change, estimate: [value, half-width]}.

const SCALES = [0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1];

class Bars {
  constructor(onPick, digits = 3, longest = 40) {
    Object.assign(this, { onPick, digits, longest });
    this.node = html("div", { class: "cv-bars" });
  }

  draw(rows) {
    // The scale moves in steps, so that a bar's length means the same all through a drag.
    const longest = Math.max(...rows.map((row) => Math.max(row.value, row.uniform)));
    const scale = SCALES.find((step) => step >= longest) ?? longest;
    this.scale = scale;
    const percent = (x) => `${clamp((100 * x) / scale, 0, 100).toFixed(1)}%`;
    join(
      this.node,
      rows,
      (row) => row.key,
      (row) => this.create(row),
      (node, row) => {
        const [label, track, value, change] = node.children;
        const [fill, tick, whisker, dot] = track.children;
        set(node, { class: `cv-row ${row.kind ?? ""}`, "aria-pressed": String(!!row.selected) });
        set(node, {
          "data-label": row.label,
          "data-weight": row.value,
          tabindex: row.selected ? 0 : -1,
        });
        set(label, { text: shorten(row.label, this.longest), title: row.label });
        set(fill, { style: `width:${percent(row.value)};background:${row.colour}` });
        set(tick, { style: `left:${percent(row.uniform)}` });
        set(value, { text: row.value.toFixed(this.digits) });
        const [middle, half] = row.estimate ?? [];
        const ends =
          row.estimate && `left:${percent(middle - half)};right:${percent(scale - middle - half)}`;
        set(whisker, { style: ends ?? "display:none" });
        set(dot, { style: row.estimate ? `left:${percent(middle)}` : "display:none" });
        set(change, {
          text: row.estimate ? `◆ ${middle.toFixed(3)} ± ${half.toFixed(3)}` : (row.change ?? ""),
        });
      },
    );
  }

  create(row) {
    const parts = ["fill", "tick", "whisker", "dot"].map((name) =>
      html("i", { class: `cv-${name}` }),
    );
    const node = html(
      "div",
      { role: "button" },
      html("span", { class: "cv-label" }),
      html("span", { class: "cv-track" }, ...parts),
      html("span", { class: "cv-value" }),
      html("span", { class: "cv-change" }),
    );
    node.addEventListener("click", () => this.onPick(row.key));
    node.addEventListener("keydown", (event) => {
      const target = { ArrowDown: node.nextSibling, ArrowUp: node.previousSibling, Enter: node }[
        event.key
      ];
      if (!target) return;
      event.preventDefault();
      event.stopPropagation();
      target.focus();
      target.click();
    });
    return node;
  }
}
