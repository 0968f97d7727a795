// JupyterLab's Run All scrolls to the last cell. This line, at a lesson's top, scrolls back.

/** @param {HTMLElement} el */
function returnFromFoot(el) {
  const page = el.closest(".jp-WindowedPanel-outer");
  const cells = [...(page?.querySelectorAll(".jp-Cell") ?? [])];
  const last = cells.at(-1);
  if (!page || !last?.matches(".jp-mod-active")) return;
  // A reader who has scrolled away already has found their own place.
  if (last.getBoundingClientRect().top > page.getBoundingClientRect().bottom) return;
  /** @type {HTMLElement} */ (el.closest(".jp-Cell")).focus({ preventScroll: true });
  page.scrollTop = 0;
}

/** @param {{el: HTMLElement}} host */
function render({ el }) {
  el.textContent = "✓ This lesson is live.";
  el.style.color = "var(--jp-ui-font-color2, grey)";
  // The host attaches the element a little after this call.
  const timer = setInterval(() => {
    if (!el.isConnected) return;
    clearInterval(timer);
    returnFromFoot(el);
  }, 50);
  return () => clearInterval(timer);
}

export default { render };
