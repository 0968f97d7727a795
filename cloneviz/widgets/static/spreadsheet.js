// A scene from the cells of a spreadsheet, and back. Python reads such files with `read_points`.

/** @import { Scene } from "./protocol" */
import { counted, Refusal } from "./basics.js";
import { quoted } from "./checks.js";
import { boxAround, fitView } from "./edits.js";
import { needsBox } from "./figure.js";
import { startingRadius } from "./lengths.js";

const SEPARATORS = ["\t", ";", "|", ",", " "];
const NUMBER =
  /^[+-]?(?=[.,]?\d)(\d{1,3}([.,'\s])\d{3}(\2\d{3})*|\d*)([.,]\d*)?(e[+-]?\d+)?\s?%?$/i;
const AMBIGUOUS = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/; // Such as 1,234.
const NUMBERING = /^(|(.*[ _])?id|index|no\.?|nr\.?|#|unnamed: \d+)$/i;
const MARKED_NUMBER = /^(-?[($€£]\d[\d.,]*\)?|-?\d[\d.,]* ?[-°$€£])$/;
const LATITUDE_FIRST = /^lat(itude)?,(lon|lng|long|longitude)$/i;
const NAME = /\bname\b/i;
const SUMMARY = /^(total|sum|average|mean)$/i;
// A row that begins with one of these is a header, even if years or other numbers follow.
const CORNER = /^(|name|id|item|country|party|word)$/i;
const WEIGHTS = "cloneviz weight";

/** @typedef {{line: number, cells: string[]}} Row */

const isNumber = (cell = "") => NUMBER.test(cell.replace("−", "-"));
const filled = (row) => row.cells.filter(Boolean).length;

/**
 * The scene that has these cells for its points, and the rules of the old one.
 * @param {string} text @param {Scene} old @param {{points: number, coordinates: number}} limits
 */
export function sceneFromCells(text, old, limits, hasVoters = true) {
  const { headers, rows, hasHeader, skipped, separator } = tableIn(text);
  if (rows.length > limits.points) {
    const most = counted(limits.points, "point");
    throw new Refusal(`There are ${counted(rows.length, "row")}, and this figure holds ${most}.`);
  }
  const columns = headers.map((header, k) => {
    const cells = rows.map((row) => row.cells[k] ?? "");
    const numbers = cells.filter(isNumber).length;
    const isText = cells.filter(Boolean).length > 2 * numbers;
    const isNumbering = NUMBERING.test(header) && cells.every((cell) => /^\d+$/.test(cell));
    const isNoWord = (cell) => !cell || isNumber(cell) || MARKED_NUMBER.test(cell);
    const hasNumbers = isText ? cells.every(isNoWord) : numbers > 0;
    const isCoordinate = hasNumbers && !isNumbering && !header.startsWith(WEIGHTS);
    return { header, cells, isText, isNumbering, isCoordinate };
  });
  const texts = columns.filter((x) => x.isText);
  const names =
    texts.find((x) => NAME.test(x.header)) ?? texts[0] ?? columns.find((x) => x.isNumbering);
  const coordinates = columns.filter((x) => x.isCoordinate && x !== names);
  if (coordinates.length === 0) throw new Refusal("No column of these cells holds numbers.");
  // On a map, the longitude runs across.
  if (LATITUDE_FIRST.test(`${coordinates.map(({ header }) => header)}`)) coordinates.reverse();
  const places = placesIn(coordinates, rows, separator);
  const labels = keptApart(
    rows.map((_, k) => names?.cells[k].replace(/^'(?=[=+@-])/, "") || `${k + 1}`),
  );
  const ownColumns = labels.map((label) => coordinates.findIndex(({ header }) => header === label));
  if (labels.length > 1 && ownColumns.every((column, k) => places[k][column] === 0)) {
    throw new Refusal(
      'These are distances, and not coordinates. In Python, graph_weights takes them with metric="precomputed".',
    );
  }
  const families = [...new Set(places.map(String))];
  const points = places.map((at, id) => ({
    id,
    label: labels[id],
    family: families.indexOf(`${at}`),
    at,
  }));

  const { axes: _, ...settings } = old;
  const r = startingRadius(places, old.norm, hasVoters);
  const axes = hasHeader ? { axes: coordinates.map(({ header }) => header) } : {};
  const scene = fitView({ ...settings, ...axes, points, r, box: null, selected: 0 });
  const unused = columns.filter((x) => !x.isCoordinate && x !== names && x.header);
  const news = [
    `Read ${counted(points.length, "point")} with ${counted(coordinates.length, "coordinate")}.`,
    !hasHeader && "The first row is a point too.",
    unused.length && `Left out ${unused.map((x) => quoted(x.header)).join(", ")}.`,
    skipped.length && `Skipped line ${skipped.slice(0, 8).join(", ")}.`,
  ];
  return {
    scene: needsBox(scene.rules) ? { ...scene, box: boxAround(scene) } : scene,
    news: news.filter(Boolean).join(" "),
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
  const cut = Math.max(
    cuts.findIndex((rows) => 2 * rows.filter(isSound).length >= rows.length),
    0,
  );
  const all = withoutEmptyColumns(cuts[cut]);
  const usual = all.map(filled).sort((a, b) => a - b)[Math.floor(0.75 * all.length)];
  const top = all.findIndex((row) => filled(row) > 0.6 * usual || (usual === 2 && !row.cells[0]));
  if (top < 0) throw new Refusal("These cells are all empty.");
  const isRemark = (row) =>
    usual > 1 && filled(row) === 1 && (row.cells.length === 1 || row === all.at(-1));
  const [first, ...rest] = all.slice(top).filter((row) => !isRemark(row));
  if (SUMMARY.test(rest.at(-1)?.cells[0] ?? "")) rest.pop();
  const overNumbers = first.cells.filter(
    (cell, k) => cell && rest.some((row) => isNumber(row.cells[k])),
  );
  const hasHeader =
    CORNER.test(first.cells[0]) || (overNumbers.length > 0 && !overNumbers.some(isNumber));
  const headers = first.cells.map((cell, k) => (hasHeader ? cell : `column ${k + 1}`));
  const rows = hasHeader ? rest.filter((row) => `${row.cells}` !== `${headers}`) : [first, ...rest];
  const used = new Set([first, ...rows]);
  const skipped = all.filter((row) => !used.has(row)).map(({ line }) => line);
  const isLong = (row) => row.cells.slice(headers.length).some(Boolean);
  // R writes no header over the names.
  if (hasHeader && rows.every(isLong)) headers.unshift("");
  const long = rows.find(isLong);
  if (long) {
    const counts = `${long.cells.length} cells, but the first row has ${headers.length}`;
    throw new Refusal(`Line ${long.line} has ${counts}.`);
  }
  return { headers, rows, hasHeader, skipped, separator: SEPARATORS[cut] };
}

/** @param {Row[]} rows @returns {Row[]} */
function withoutEmptyColumns(rows) {
  const used = new Set(rows.flatMap(({ cells }) => [...cells.keys()].filter((k) => cells[k])));
  return rows.map(({ line, cells }) => ({ line, cells: cells.filter((_, k) => used.has(k)) }));
}

/** The rows that are neither empty nor ruled lines. @param {string} text @param {string} separator @returns {Row[]} */
function rowsOf(text, separator) {
  // Among word vectors, which are set apart by spaces, a quotation mark is a word.
  const quote = separator === " " ? "(?!)" : '"';
  const cell = new RegExp(
    ` *(?:${quote}((?:[^"]|"")*)"|([^${separator}\\n]*))([${separator}\\n]|$)`,
    "gy",
  );
  const rows = [];
  let [line, row] = [1, { line: 1, cells: /** @type {string[]} */ ([]) }];
  for (const [whole, inQuotes, bare, end] of text.replace(/\r\n?/g, "\n").matchAll(cell)) {
    row.cells.push((inQuotes?.replaceAll('""', '"') ?? bare).replace(/\s+/g, " ").trim());
    line += whole.split("\n").length - 1;
    if (end === separator) continue;
    if (row.cells.some((text) => /[^:-]/.test(text))) rows.push(row);
    row = { line, cells: [] };
  }
  return rows;
}

/** @param {{header: string, cells: string[]}[]} columns @param {Row[]} rows */
function placesIn(columns, rows, separator) {
  const numbers = columns.flatMap(({ cells }) => cells.filter(isNumber));
  const marks = new Set(numbers.flatMap((cell) => ownMark(cell) ?? []));
  // Where semicolons part the cells, 45.000 is likely to be in thousands.
  const hasCommas = separator === ";" || numbers.some((cell) => cell.includes(","));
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
