// A list of bars.

/** @import { Row } from "./protocol" */
import { clamp, shorten } from "./basics.js";
import { byPlace, child, div, html, join, scrollWithin, set, show } from "./dom.js";

const SCALES = [0.002, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75, 1];

/** Moves in steps, so that a bar's length means the same all through a drag. @param {Row[]} rows */
export function scaleFor(rows) {
  return scaleThatHolds(
    // A tick at the very end of the track would look like part of the number beside it.
    rows.map((row) => Math.max(row.value || 0, row.was ?? 0, Math.min(1.05 * row.uniform, 1))),
    SCALES,
  );
}

/** How far the strip of an estimate runs to each side. It stays, so the error bars shrink on it. */
export const errorScaleFor = (points) => scaleThatHolds([0.2 / points], SCALES);

/** @param {number[]} lengths @param {number[]} steps */
function scaleThatHolds(lengths, steps) {
  const longest = Math.max(...lengths);
  return steps.find((step) => step >= longest) ?? Math.ceil(longest);
}

const percent = (share) => `${clamp(100 * share || 0, 0, 100).toFixed(1)}%`;

/** @param {Element} fill @param {Row} row */
function drawPieces(fill, { pieces = [], value: whole }) {
  const update = (node, { value, depth, isLit }) =>
    set(node, {
      style: `width:${(100 * value) / whole - 0.01}%;--depth:${depth}`,
      "data-lit": isLit,
    });
  join(fill, pieces, byPlace, () => html("span", { class: "cv-piece" }), update);
}

export class Bars {
  node = div("cv-bars");
  inView = "";
  /** Each row's elements, by name. To look them up would slow a drag. */
  parts = new WeakMap();

  /**
   * @param {(key: number | string) => void} onPick
   * @param {(piece: number | undefined) => void} [onPoint] Hears which piece of a bar the reader points at.
   */
  constructor(onPick, digits = 3, onPoint = undefined) {
    this.node.addEventListener("pointerover", ({ target }) => {
      const piece = /** @type {Element} */ (target).closest(".cv-built .cv-piece");
      onPoint?.(piece ? [...(piece.parentElement?.children ?? [])].indexOf(piece) : undefined);
    });
    this.node.addEventListener(
      "pointerleave",
      (e) => e.pointerType === "touch" || onPoint?.(undefined),
    );
    this.onPick = onPick;
    this.digits = digits;
  }

  /** @param {Row[]} rows */
  draw(rows, scale = scaleFor(rows), errorScale = 1) {
    set(this.node, { style: `--digits:${this.digits}` });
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
    const { label, fill, old, tick, value, remark, estimate, whisker, dot, estimated } =
      this.parts.get(node);
    const isTotal = row.isOpen !== undefined;
    set(node, {
      class: `cv-row ${row.kind ?? ""}${row.isBuilt ? " cv-built" : ""}`,
      "aria-pressed": !isTotal && `${Boolean(row.selected)}`,
      "aria-expanded": isTotal && `${row.isOpen}`,
      "data-label": row.label,
      "data-weight": row.value,
      tabindex: row.selected ? 0 : -1,
    });
    set(label, { text: row.name ?? shorten(row.label, 30), title: row.label });
    set(fill, { style: `width:${percent(row.value / scale)};color:${row.colour}` });
    if (row.pieces || fill.firstChild) drawPieces(fill, row);
    set(old, {
      style: row.was === undefined ? "display:none" : `width:${percent(row.was / scale)}`,
    });
    set(tick, { style: `left:${percent(row.uniform / scale)}`, hidden: !row.uniform });
    set(value, {
      text: Number.isNaN(row.value) ? "…" : row.value.toFixed(this.digits),
    });
    set(remark, { text: row.was === undefined ? (row.remark ?? "") : `was ${row.was.toFixed(3)}` });
    show(estimate, row.estimate);
    if (!row.estimate) return;

    const [middle, half] = row.estimate;
    const along = (x) => 0.5 + (x - row.value) / (2 * errorScale);
    const [left, right] = [percent(along(middle - half)), percent(1 - along(middle + half))];
    set(whisker, { style: `left:${left};right:${right}` });
    set(dot, { style: `left:${percent(along(middle))}` });
    set(estimated, { text: `◆ ${middle.toFixed(3)} ± ${half.toFixed(3)}` });
  }

  /** @param {Row} row */
  create(row) {
    const part = (name, ...parts) => html("span", { class: `cv-${name}` }, ...parts);
    const [label, fill, old, tick, value, remark, whisker, dot, estimated] =
      "label fill was tick island remark whisker dot estimated"
        .split(" ")
        .map((name) => part(name));
    const estimate = part(
      "estimate",
      part("ruler-of-errors", part("exact"), whisker, dot),
      estimated,
    );
    const track = part("track", part("island", fill, old, tick));
    const node = html(
      "div",
      { role: "button" },
      label,
      track,
      part("value", value),
      remark,
      estimate,
    );
    this.parts.set(node, {
      label,
      fill,
      old,
      tick,
      value,
      remark,
      estimate,
      whisker,
      dot,
      estimated,
    });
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
