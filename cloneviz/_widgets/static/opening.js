// JupyterLab's Run All scrolls to the last cell. This line, at a lesson's top, scrolls back.

const LOOK_EVERY_MS = 100;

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

/** @param {{el: HTMLElement}} host */
function render({ el }) {
  el.textContent = "✓ This lesson is live.";
  el.style.color = "var(--jp-ui-font-color2, grey)";
  // A slow host may scroll much later, so keep looking until the reader takes over.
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

export default { render };
