// A list of bars.

/** @import { Row } from "./protocol" */
import { clamp, shorten } from "./basics.js";
import { child, div, html, join, scrollWithin, set, show } from "./dom.js";

const SCALES = [0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1];
// These steps are long, so that the reader can watch an error bar shrink on one scale.
const ERROR_SCALES = [0.003, 0.03, 0.3];

/** Moves in steps, so that a bar's length means the same all through a drag. @param {Row[]} rows */
export function scaleFor(rows) {
  return scaleThatHolds(
    // A tick at the very end of the track would look like part of the number beside it.
    rows.map((row) => Math.max(row.value || 0, Math.min(1.05 * row.uniform, 1))),
    SCALES,
  );
}

/** How far to each side of the exact weight the line of an estimate runs. @param {Row[]} rows */
export function errorScaleFor(rows) {
  /** @param {Row} row */
  const reach = ({ value, estimate }) =>
    estimate ? Math.abs(estimate[0] - value) + estimate[1] : 0;
  return scaleThatHolds(rows.map(reach), ERROR_SCALES);
}

/** @param {number[]} lengths @param {number[]} steps */
function scaleThatHolds(lengths, steps) {
  const longest = Math.max(...lengths);
  return steps.find((step) => step >= longest) ?? Math.ceil(longest);
}

const percent = (share) => `${clamp(100 * share || 0, 0, 100).toFixed(1)}%`;

export class Bars {
  node = div("cv-bars");
  inView = "";

  /** @param {(key: number | string) => void} onPick */
  constructor(onPick, digits = 3) {
    this.onPick = onPick;
    this.digits = digits;
    this.node.style.setProperty("--digits", `${digits}`);
  }

  /** @param {Row[]} rows */
  draw(rows, scale = scaleFor(rows)) {
    const errorScale = errorScaleFor(rows);
    const update = (node, row) => this.update(node, row, scale, errorScale);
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
  update(node, row, scale, errorScale) {
    const [label, track, value, remark, estimate] = node.children;
    const [fill, tick] = track.children[0].children;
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
    set(fill, { style: `width:${percent(row.value / scale)};background:${row.colour}` });
    set(tick, { style: `left:${percent(row.uniform / scale)}`, hidden: !row.uniform });
    set(value.children[0], {
      text: Number.isNaN(row.value) ? "…" : row.value.toFixed(this.digits),
    });
    set(remark, { text: row.remark ?? "" });
    show(estimate, row.estimate);
    if (!row.estimate) return;

    const [middle, half] = row.estimate;
    const [ruler, text] = estimate.children;
    const [, whisker, dot] = ruler.children;
    const along = (x) => 0.5 + (x - row.value) / (2 * errorScale);
    const [left, right] = [percent(along(middle - half)), percent(1 - along(middle + half))];
    set(whisker, { style: `left:${left};right:${right}` });
    set(dot, { style: `left:${percent(along(middle))}` });
    set(text, { text: `◆ ${middle.toFixed(3)} ± ${half.toFixed(3)}` });
  }

  /** @param {Row} row */
  create(row) {
    const part = (name, ...parts) => html("span", { class: `cv-${name}` }, ...parts);
    const ruler = part("ruler-of-errors", part("exact"), part("whisker"), part("dot"));
    const node = html(
      "div",
      { role: "button" },
      part("label"),
      part("track", part("island", part("fill"), part("tick"))),
      part("value", part("island")),
      part("remark"),
      part("estimate", ruler, part("estimated")),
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
