// Helpers that need no page.

export const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
export const uniqueName = () => `cv${Math.random().toString(36).slice(2)}`;

/** @param {number[]} a @param {number[]} b @param {number | "inf"} norm */
export function distance(a, b, norm = 2) {
  const steps = a.map((x, k) => Math.abs(x - (b[k] ?? 0)));
  if (norm === 1) return steps.reduce((sum, step) => sum + step);
  return norm === 2 ? Math.hypot(...steps) : Math.max(...steps);
}

/** Similar names tend to differ at the end, so the middle goes. @param {string} text */
export function shorten(text, most) {
  if (text.length <= most) return text;
  const letters = [...text];
  if (letters.length <= most) return text;
  const [start, end] = [Math.floor(0.4 * most), 1 - Math.ceil(0.6 * most)];
  return `${letters.slice(0, start).join("")}…${letters.slice(end).join("")}`;
}

/** An edit that cannot be made. Its message is for the reader. */
export class Refusal extends Error {}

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
