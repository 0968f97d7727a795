// Tells a screen reader how the weights have changed.

/** @import { Pane, ScenePoint } from "./protocol" */
import { counted } from "./basics.js";
import { html } from "./dom.js";

const QUIET_MS = 500; // A drag is announced once it has come to rest.
const MOST_NAMED = 4;

export function announcer() {
  const node = html("div", { class: "cv-spoken", role: "status" });
  /** By rule and then by point, the weights as they were last heard. @type {Map<string, Map<number, number>>} */
  const heard = new Map();
  let timer = 0;

  /** The points whose weight has changed audibly, with the largest change first. @param {ScenePoint[]} points @param {Pane} pane */
  function changes(points, { title, weights, isStale }) {
    if (!weights || isStale) return "";
    const before = heard.get(title);
    heard.set(title, new Map(points.map(({ id }, k) => [id, weights[k] ?? 0])));
    const changed = points
      .map(({ id, label }, k) => ({ label, now: weights[k] ?? 0, was: before?.get(id) ?? -1 }))
      .filter(({ now, was }) => now.toFixed(3) !== was.toFixed(3))
      .sort((a, b) => Math.abs(b.now - b.was) - Math.abs(a.now - a.was));
    if (changed.length === 0) return "";
    const named = changed
      .slice(0, MOST_NAMED)
      .map(({ label, now }) => `${label} ${now.toFixed(3)}`);
    const others = changed.length - named.length;
    if (others) named.push(`and ${counted(others, "other weight")} changed`);
    return `${title}: ${named.join(", ")}.`;
  }

  /** @param {ScenePoint[]} points @param {Pane[]} panes */
  function draw(points, panes) {
    const say = () => panes.map((pane) => changes(points, pane)).join(" ");
    if (heard.size === 0) {
      say(); // The first weights are only noted, or a page of figures would all speak at once.
      return;
    }
    clearTimeout(timer);
    timer = setTimeout(() => {
      node.textContent = say().trim() || node.textContent;
    }, QUIET_MS);
  }
  return { node, draw };
}
