// A scene from the cells of a spreadsheet, and back. Python reads such files with `read_points`.

/** @import { Scene } from "./protocol" */
import { counted, Refusal } from "./basics.js";
import { quoted } from "./checks.js";
import { boxAround, fitView } from "./edits.js";
import { needsBox } from "./figure.js";
import { startingRadius } from "./lengths.js";

const SEPARATORS = ["\t", ";", ",", " "];
const NUMBER = /^[+-]?(\d+([.,'\s]\d+)*[.,]?|[.,]\d+)(e[+-]?\d+)?\s?%?$/i;
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/; // Such as 1,234.
const NUMBERING = /^(|id|index|no\.?|nr\.?|#|unnamed: \d+)$/i;
const WEIGHTS = "cloneviz weight";

/** @typedef {{line: number, cells: string[]}} Row */

const isNumber = (cell = "") => NUMBER.test(cell.replace("−", "-"));
const filled = (row) => row.cells.filter(Boolean).length;

/**
 * The scene that has these cells for its points, and the rules of the old one.
 * @param {string} text @param {Scene} old @param {{points: number, coordinates: number}} limits
 */
export function sceneFromCells(text, old, limits) {
  const { headers, rows } = tableIn(text);
  if (rows.length > limits.points) {
    const most = counted(limits.points, "point");
    throw new Refusal(`There are ${counted(rows.length, "row")}, and this figure holds ${most}.`);
  }
  const columns = headers.map((header, k) => {
    const cells = rows.map((row) => row.cells[k] ?? "");
    const numbers = cells.filter(isNumber).length;
    const isText = cells.filter(Boolean).length > 2 * numbers;
    const isNumbering = NUMBERING.test(header) && cells.every((cell) => /^\d+$/.test(cell));
    const isCoordinate = numbers > 0 && !isText && !isNumbering && !header.startsWith(WEIGHTS);
    return { header, cells, isText, isNumbering, isCoordinate };
  });
  const names = columns.find((x) => x.isText) ?? columns.find((x) => x.isNumbering);
  const coordinates = columns.filter((x) => x.isCoordinate);
  if (coordinates.length === 0) throw new Refusal("No column of these cells holds numbers.");
  const places = placesIn(coordinates, rows);
  const labels = keptApart(
    rows.map((_, k) => names?.cells[k].replace(/^'(?=[=+@-])/, "") || `${k + 1}`),
  );
  const families = [...new Set(places.map(String))];
  const points = places.map((at, id) => ({
    id,
    label: labels[id],
    family: families.indexOf(`${at}`),
    at,
  }));

  const { axes: _, ...settings } = old;
  const r = startingRadius(places, old.norm);
  const named = headers.some((x) => !/^column \d+$/.test(x));
  const axes = named ? { axes: coordinates.map(({ header }) => header) } : {};
  const scene = fitView({ ...settings, ...axes, points, r, box: null, selected: 0 });
  const unused = columns.filter((x) => !x.isCoordinate && x !== names && x.cells.some(Boolean));
  const leftOut = unused.length
    ? ` Left out ${unused.map((x) => quoted(x.header)).join(", ")}.`
    : "";
  const size = `${counted(points.length, "point")} with ${counted(coordinates.length, "coordinate")}`;
  return {
    scene: needsBox(scene.rules) ? { ...scene, box: boxAround(scene) } : scene,
    news: `Read ${size}, and began at r = ${r}.${leftOut}`,
  };
}

/** Finds the separator and the header, and passes over titles and remarks. @param {string} text */
function tableIn(text) {
  if (/[\0\ufffd]/.test(text)) {
    throw new Refusal(
      "This is not text in UTF-8. Save the table as CSV UTF-8, or paste its cells.",
    );
  }
  const cuts = SEPARATORS.map((separator) => rowsOf(text.replace(/^"?sep=.*/, ""), separator));
  const isSound = (row) => filled(row) > 1 && row.cells.some(isNumber);
  // "1,5;2,5" and "1,5" can be cut at their commas too, so the order of the separators matters.
  const all = cuts.find((rows) => 2 * rows.filter(isSound).length >= rows.length) ?? cuts[0];
  const usual = all.map(filled).sort((a, b) => a - b)[Math.floor(0.75 * all.length)];
  const top = all.findIndex((row) => filled(row) > 0.6 * usual || (usual === 2 && !row.cells[0]));
  const [first, ...rest] = all.slice(top).filter((row) => usual === 1 || row.cells.length > 1);
  const isOverNumbers = (cell, k) => cell && isNumber(rest[0]?.cells[k]);
  const hasHeader =
    !first.cells[0] || first.cells.some((x, k) => isOverNumbers(x, k) && !isNumber(x));
  const headers = first.cells.map((cell, k) => (hasHeader ? cell : `column ${k + 1}`));
  const rows = hasHeader ? rest.filter((row) => `${row.cells}` !== `${headers}`) : [first, ...rest];
  const isLong = (row) => row.cells.slice(headers.length).some(Boolean);
  // R writes no header over the names.
  if (hasHeader && rows.every(isLong)) headers.unshift("");
  const long = rows.find(isLong);
  if (long) {
    const counts = `${long.cells.length} cells, but the first row has ${headers.length}`;
    throw new Refusal(`Line ${long.line} has ${counts}.`);
  }
  return { headers, rows };
}

/** The rows that are not empty. @param {string} text @param {string} separator @returns {Row[]} */
function rowsOf(text, separator) {
  const cell = new RegExp(` *(?:"((?:[^"]|"")*)"|([^${separator}\\n]*))(${separator}|\\n|$)`, "gy");
  const rows = [];
  let [line, row] = [1, { line: 1, cells: /** @type {string[]} */ ([]) }];
  for (const [whole, inQuotes, bare, end] of text.replace(/\r\n?/g, "\n").matchAll(cell)) {
    row.cells.push((inQuotes?.replaceAll('""', '"') ?? bare).replace(/\s+/g, " ").trim());
    line += whole.split("\n").length - 1;
    if (end === separator) continue;
    if (filled(row)) rows.push(row);
    row = { line, cells: [] };
  }
  return rows;
}

/** @param {{header: string, cells: string[]}[]} columns @param {Row[]} rows */
function placesIn(columns, rows) {
  const numbers = columns.flatMap(({ cells }) => cells.filter(isNumber));
  const marks = new Set(numbers.flatMap((cell) => ownMark(cell) ?? []));
  const hasCommas = numbers.some((cell) => cell.includes(","));
  const decimal = marks.size === 1 ? [...marks][0] : hasCommas ? undefined : ".";
  return rows.map(({ line }, k) =>
    columns.map(({ header, cells: { [k]: cell } }) => {
      const refusal = (fault) => new Refusal(`Line ${line}, column ${quoted(header)}: ${fault}.`);
      if (!cell) throw refusal("the cell is empty");
      if (!isNumber(cell)) throw refusal(`${quoted(cell)} is not a number`);
      if (!decimal && AMBIGUOUS.test(cell)) {
        throw refusal(`${quoted(cell)} could hold a decimal mark or a thousands mark`);
      }
      const mark = ownMark(cell) ?? decimal ?? ".";
      const digits = cell.replace("−", "-").replace(new RegExp(`[^\\de+\\-${mark}]`, "gi"), "");
      const value = +digits.replace(mark, ".");
      if (!Number.isFinite(value)) throw refusal(`${quoted(cell)} is not a usable number`);
      return value;
    }),
  );
}

/** The decimal mark that a number shows by itself. Neither 12 nor 1,234 shows one. @param {string} cell */
function ownMark(cell) {
  const marks = cell.match(/[.,]/g) ?? [];
  const last = marks.at(-1);
  if (!last || AMBIGUOUS.test(cell)) return undefined;
  if (marks.filter((mark) => mark === last).length === 1) return last;
  return last === "." ? "," : "."; // A mark that repeats must separate thousands.
}

/** The names, with (2), (3) and so on after those that have come before. @param {string[]} names */
function keptApart(names) {
  const labels = new Set();
  for (const name of names) {
    let label = name;
    for (let k = 2; labels.has(label) || (label !== name && names.includes(label)); k++) {
      label = `${name} (${k})`;
    }
    labels.add(label);
  }
  return [...labels];
}

/** @param {Scene} scene @param {{name: string, weights: number[]}[]} weighings */
export function sceneAsCsv({ points, axes }, weighings) {
  // A spreadsheet would run a name that begins like a formula.
  const asText = (text) => `"${text.replace(/^(?=\s*[=+@-])/, "'").replaceAll('"', '""')}"`;
  const headers = [
    "name",
    ...(axes ?? points[0].at.map((_, k) => `x${k + 1}`)),
    ...weighings.map(({ name }) => `${WEIGHTS}: ${name}`),
  ];
  const rows = points.map(({ label, at }, k) => [
    asText(label),
    ...at,
    ...weighings.map(({ weights }) => weights[k]),
  ]);
  return `\ufeff${[headers.map(asText), ...rows].join("\r\n")}\r\n`;
}
