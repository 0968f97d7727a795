// The line at the top of a lesson. It says whether Python is there. And because JupyterLab's
// Run All scrolls to the last cell, it scrolls back.

/** @import { Model } from "./protocol" */
import { Line } from "../../widgets/static/line.js";

const LOOK_EVERY_MS = 100;
const STARTING = "This lesson is starting…";
const TEXTS = {
  live: "✓ This lesson is live.",
  gone: "Python is out of reach. You can still drag points. For the rest, choose Run ▸ Run All Cells.",
  absent:
    "This page has no Python behind it. You can drag points and move sliders, but not run code.",
};

/** @param {HTMLElement} el */
function returnFromFoot(el) {
  const page = el.closest(".jp-WindowedPanel-outer");
  const last = [...(page?.querySelectorAll(".jp-Cell") ?? [])].at(-1);
  if (!page || !last?.matches(".jp-mod-active")) return false;
  // A reader who has scrolled away already has found their own place.
  if (last.getBoundingClientRect().top > page.getBoundingClientRect().bottom) return false;
  /** @type {HTMLElement} */ (el.closest(".jp-Cell")).focus({ preventScroll: true });
  page.scrollTop = 0;
  return true;
}

/** A slow host may scroll much later, so keep looking until the reader takes over. @param {HTMLElement} el */
function undoScrolling(el) {
  const timer = setInterval(() => returnFromFoot(el) && stop(), LOOK_EVERY_MS);
  const watch = new AbortController();
  function stop() {
    clearInterval(timer);
    watch.abort();
  }
  for (const name of ["pointerdown", "keydown", "wheel"]) {
    window.addEventListener(name, stop, { capture: true, passive: true, signal: watch.signal });
  }
  return stop;
}

/** @param {{model: Model, el: HTMLElement}} host */
export function render({ model, el }) {
  el.style.color = "var(--jp-ui-font-color2, grey)";
  // We call the lesson live only once Python has answered a message.
  const line = new Line(model, () => {
    const isStarting = line.isWaiting && line.status !== "gone" && line.status !== "absent";
    el.textContent = isStarting ? STARTING : TEXTS[line.status];
  });
  line.send({});
  const cleanups = [line.listen(model), undoScrolling(el)];
  return () => {
    for (const cleanup of cleanups) cleanup();
  };
}
