// Helpers that need no page.

export const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
export const uniqueName = () => `cv${Math.random().toString(36).slice(2)}`;

export const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** It rounds as SciPy does, which matters at a rule's threshold. @param {number[]} a @param {number[]} b @param {number | "inf"} norm */
export function distance(a, b, norm = 2) {
  let total = 0;
  for (let axis = 0; axis < a.length; axis++) {
    const step = Math.abs(a[axis] - (b[axis] ?? 0));
    if (norm === "inf") total = Math.max(total, step);
    else total += norm === 2 ? step * step : step;
  }
  return norm === 2 ? Math.sqrt(total) : total;
}

/** Similar names tend to differ at the end, so the middle goes. @param {string} text */
export function shorten(text, most) {
  if (text.length <= most) return text;
  const letters = [...text];
  if (letters.length <= most) return text;
  const [start, end] = [Math.floor(0.4 * most), 1 - Math.ceil(0.6 * most)];
  return `${letters.slice(0, start).join("")}…${letters.slice(end).join("")}`;
}

/**
 * Shortens names and keeps them apart. Those that would become the same show where they differ.
 * @param {string[]} names @param {number} most
 */
export function shortenApart(names, most) {
  const short = names.map((name) => shorten(name, most));
  return names.map((name, k) => {
    const rivals =
      short[k] === name ? [] : names.filter((x, j) => short[j] === short[k] && x !== name);
    if (rivals.length === 0) return short[k];
    const letters = [...name];
    const shared = (rival) => [...rival, ""].findIndex((letter, at) => letter !== letters[at]);
    const differsAt = Math.max(...rivals.map(shared));
    const word = letters.lastIndexOf(" ", differsAt - 1) + 1;
    const start = Math.max(word, differsAt - Math.floor(most / 2));
    return `…${letters.slice(start, start + most - 2).join("")}…`;
  });
}

/** A point's name as a sentence gives it. @param {{label: string}} point @param {{label: string}[]} among */
export function shortName({ label }, among, most = 16) {
  if (label.length <= most) return label;
  return shortenApart([label, ...among.map((other) => other.label)], most)[0];
}

/** A whole number below 2³² that looks random. Python's darts use the same function. */
export function scrambled(number) {
  let x = Math.imul(number ^ (number >>> 16), 0x7feb352d);
  x = Math.imul(x ^ (x >>> 15), 0x846ca68b);
  return (x ^ (x >>> 16)) >>> 0;
}

/** An edit that cannot be made. Its message is for the reader. */
export class Refusal extends Error {}

/** Work that could not be finished. Its message is for the reader too. */
export class Stopped extends Error {}

/** Whether two values of the kinds that JSON holds are equal. */
export function same(a, b) {
  if (a === b) return true;
  if (!a || !b || typeof a !== "object" || typeof b !== "object") return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => same(a[key], b[key]));
}

/** A count with its noun, as in "1 dart" and "1,000 darts". @param {number} count */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Drops the rounding error of a sum. */
export const tidy = (x) => +x.toPrecision(14);

/** Writes a number with an exponent if that saves a row of zeros. @param {number} x */
export function brief(x) {
  const withExponent = x.toExponential().replace("+", "");
  return withExponent.length + 2 < `${x}`.length ? withExponent : `${x}`;
}
