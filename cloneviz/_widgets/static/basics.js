// Helpers that need no page.

export const clamp = (x, low, high) => Math.min(Math.max(x, low), high);
export const uniqueName = () => `cv${Math.random().toString(36).slice(2)}`;

/** @param {number[]} a @param {number[]} b */
export const distance = (a, b) => Math.hypot(...a.map((x, k) => x - (b[k] ?? 0)));

/** Similar names tend to differ at the end, so the middle goes. @param {string} text */
export function shorten(text, most) {
  const letters = [...text];
  if (letters.length <= most) return text;
  const [start, end] = [Math.floor(0.4 * most), 1 - Math.ceil(0.6 * most)];
  return `${letters.slice(0, start).join("")}…${letters.slice(end).join("")}`;
}
