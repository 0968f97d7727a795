// The sum that makes a weight: a line for each cell, and their total.

/** @import { Cell, DrawnPoint } from "./protocol" */
import { counted, shorten } from "./basics.js";
import { byPlace, div, drawShapes, html, join, set, show, svg } from "./dom.js";
import { slicer, tallyOf } from "./votes.js";

const MOST_NAMED = 6;
const slices = slicer(7);

/**
 * How the areas of these cells are written. All have the same few digits, so very large and very
 * small ones need a `factor`. @param {Cell[]} cells
 */
function notationFor(cells) {
  const magnitude = Math.floor(Math.log10(tallyOf(cells) || 1));
  const power = Math.abs(magnitude - 0.5) < 2 ? 0 : magnitude;
  const raised = `${power}`.replace(/./g, (sign) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[sign] ?? "⁻");
  return {
    written: (size) => (size / 10 ** power).toFixed(2 - magnitude + power),
    factor: power ? ` × 10${raised}` : "",
  };
}

/** @param {DrawnPoint[]} members */
function listed(members, letters = 16) {
  const names = members.slice(0, MOST_NAMED).map(({ label }) => shorten(label, letters));
  const others = members.length - names.length;
  return names.join(", ") + (others ? ` and ${others} more` : "");
}

const measureOf = (point) => (point.at.length === 1 ? "length" : "area");

/** @param {Cell} cell */
export function describeDepth({ depth, members = [] }) {
  if (depth === 1) return `Depth 1: the whole vote goes to ${listed(members)}`;
  return `Depth ${depth}: 1/${depth} each to ${listed(members)}`;
}

/** @param {Cell} cell @param {Cell[]} cells Those of the selected point, which set the digits. */
export function describeSum({ point, depth, members, area }, cells) {
  const { written, factor } = notationFor(cells);
  const size = `${measureOf(point)} ${written(area)}${factor}`;
  if (depth === 1) return `This cell has ${size}, and gives it all to ${listed([point])}`;
  const sum = `${size}, shared by ${depth}, gives each ${written(area / depth)}${factor}`;
  return `${members ? listed(members) : `All the cells of depth ${depth}`}: ${sum}`;
}

/** @param {(index: number | undefined) => void} onPoint Hears which cell the reader points at. */
export function ledger(onPoint) {
  const columns = () => [html("span"), html("span"), html("span"), html("span")];
  const [heading, lines, total] = [div("cv-line", ...columns()), div("cv-lines"), div("cv-sum")];
  const node = div("cv-ledger", heading, lines, total);

  function createLine() {
    const line = html("button", { type: "button", class: "cv-line" }, ...columns());
    line.children[0].append(
      svg("svg", { viewBox: "-8 -8 16 16", "aria-hidden": "true" }),
      html("span"),
    );
    const index = () => [...lines.children].indexOf(line);
    for (const name of ["pointerenter", "focus"])
      line.addEventListener(name, () => onPoint(index()));
    line.addEventListener("blur", () => onPoint(undefined));
    line.addEventListener("pointerleave", (e) => e.pointerType === "touch" || onPoint(undefined));
    return line;
  }

  /** @param {Cell[]} cells @param {number} weight @param {Cell} [lit] */
  function draw(cells, weight, lit) {
    show(node, cells.length);
    if (cells.length === 0) return;
    const { point } = cells[0];
    const name = shorten(point.label, 12);
    const { written, factor } = notationFor(cells);
    const titles = [
      `${name}'s voters${factor && `,${factor}`}`,
      measureOf(point),
      "depth",
      "gives",
    ];
    for (const [k, text] of titles.entries()) set(heading.children[k], { text });

    join(lines, cells, byPlace, createLine, (line, cell) => {
      const { depth, members, area } = cell;
      const [[icon, words], ...numbers] = [
        line.children[0].children,
        ...[...line.children].slice(1),
      ];
      const others = members?.filter(({ id }) => id !== point.id);
      const fillOf = (k) => (k ? (others?.[k - 1].colour ?? "#9aa5b1") : point.colour);
      const pie = slices(depth).map((d, k) => ({
        d: `M0,0${d}`,
        fill: fillOf(k),
        class: "cv-slice",
      }));
      drawShapes(icon, "path", pie);
      const company = others ? `with ${listed(others, 10)}` : `with ${counted(depth - 1, "other")}`;
      set(words, { text: depth === 1 ? "alone" : company });
      const texts = [written(area), `÷ ${depth} =`, written(area / depth)];
      for (const [k, text] of texts.entries()) set(numbers[k], { text });
      set(line, { "data-lit": cell === lit });
    });
    const tally = tallyOf(cells);
    const share = `${written(tally)} of all ${written(tally / weight)} votes`;
    set(total, { text: weight > 0 ? `${share} = ${weight.toFixed(3)}` : "" });
  }
  return { node, draw };
}
