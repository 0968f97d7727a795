// A list of bars.

/** @import { Row } from "./protocol" */
import { clamp, shorten } from "./basics.js";
import { child, div, html, join, scrollWithin, set } from "./dom.js";

const SCALES = [0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1];

/** Moves in steps, so that a bar's length means the same all through a drag. @param {Row[]} rows */
export function scaleFor(rows) {
  const longest = Math.max(...rows.map((row) => Math.max(row.value, row.uniform)));
  return SCALES.find((step) => step >= longest) ?? longest;
}

export class Bars {
  node = div("cv-bars");
  inView = "";

  /** @param {(key: number | string) => void} onPick */
  constructor(onPick, digits = 3) {
    this.onPick = onPick;
    this.digits = digits;
  }

  /** @param {Row[]} rows */
  draw(rows, scale = scaleFor(rows)) {
    const update = (node, row) => this.update(node, row, scale);
    join(
      this.node,
      rows,
      (row) => row.key,
      (row) => this.create(row),
      update,
    );
    const selected = rows.findIndex((row) => row.selected);
    const inView = `${rows[selected]?.key} ${selected}`;
    if (selected >= 0 && inView !== this.inView) this.reveal(rows[selected].key);
    this.inView = inView;
  }

  reveal(key) {
    requestAnimationFrame(() => {
      const row = child(this.node, key);
      if (row) scrollWithin(this.node, row);
    });
  }

  /** @param {Element} node @param {Row} row */
  update(node, row, scale) {
    const percent = (x) => `${clamp((100 * x) / scale, 0, 100).toFixed(1)}%`;
    const [label, track, value, remark] = node.children;
    const [fill, tick, whisker, dot] = track.children;
    const isTotal = row.isOpen !== undefined;
    set(node, {
      class: `cv-row ${row.kind ?? ""}`,
      "aria-pressed": !isTotal && `${Boolean(row.selected)}`,
      "aria-expanded": isTotal && `${row.isOpen}`,
      "data-label": row.label,
      "data-weight": row.value,
      tabindex: row.selected ? 0 : -1,
    });
    set(label, { text: shorten(row.label, row.letters ?? 30), title: row.label });
    set(fill, { style: `width:${percent(row.value)};background:${row.colour}` });
    set(tick, { style: `left:${percent(row.uniform)}`, hidden: !row.uniform });
    set(value, { text: row.value.toFixed(this.digits) });
    set(whisker, { hidden: !row.estimate });
    set(dot, { hidden: !row.estimate });
    if (!row.estimate) return set(remark, { text: row.remark ?? "" });
    const [middle, half] = row.estimate;
    set(whisker, {
      style: `left:${percent(middle - half)};right:${percent(scale - middle - half)}`,
    });
    set(dot, { style: `left:${percent(middle)}` });
    set(remark, { text: `◆ ${middle.toFixed(3)} ± ${half.toFixed(3)}` });
  }

  /** @param {Row} row */
  create(row) {
    const part = (name, ...parts) => html("span", { class: `cv-${name}` }, ...parts);
    const track = part("track", ...["fill", "tick", "whisker", "dot"].map((name) => part(name)));
    const node = html(
      "div",
      { role: "button" },
      part("label"),
      track,
      part("value"),
      part("remark"),
    );
    node.addEventListener("click", () => this.onPick(row.key));
    node.addEventListener("keydown", (event) => {
      const steps = { ArrowDown: node.nextSibling, ArrowUp: node.previousSibling };
      const target =
        event.key === "Enter" ? node : event.key in steps && (steps[event.key] ?? node);
      if (!target) return;
      event.preventDefault();
      target.focus();
      if (event.key === "Enter" || !target.ariaExpanded) target.click();
    });
    return node;
  }
}
