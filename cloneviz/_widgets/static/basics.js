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
  const letters = [...text];
  if (letters.length <= most) return text;
  const [start, end] = [Math.floor(0.4 * most), 1 - Math.ceil(0.6 * most)];
  return `${letters.slice(0, start).join("")}…${letters.slice(end).join("")}`;
}
