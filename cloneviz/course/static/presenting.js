// What a deck adds to reveal.js: the presenter's keys always work, and each slide fits the screen.

const STEPS = { PageDown: 1, PageUp: -1, " ": 1, ArrowRight: 1, ArrowLeft: -1 };
const SMALLEST_TYPE = 0.64;

/** A figure would keep these keys to itself. It gets the arrows only if Tab led to it. */
function keepKeysForSlides(deck) {
  let isTabbing = false;
  window.addEventListener("pointerdown", () => (isTabbing = false), true);
  deck.on("slidechanged", () => (isTabbing = false));
  function onKey(event) {
    isTabbing ||= event.key === "Tab";
    const isTyping = event.target.matches("input[type=text], textarea");
    const isForFigure = isTyping || (isTabbing && event.key.startsWith("Arrow"));
    const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || deck.isOverview());
    if (!STEPS[event.key] || !isPlain || (isForFigure && !event.key.startsWith("Page"))) return;
    event.preventDefault();
    event.stopPropagation();
    event.target.blur?.();
    if (STEPS[event.key] > 0 && !event.shiftKey) deck.next();
    else deck.prev();
  }
  window.addEventListener("keydown", onKey, true);
}

/** @param {HTMLElement} slide */
function fit(slide) {
  for (let size = 1; size >= SMALLEST_TYPE; size -= 0.04) {
    slide.style.setProperty("--fit", `${size}`);
    if (slide.scrollHeight <= slide.clientHeight) return;
  }
}

// If reveal.js could not be fetched, the slides simply stand one below the other.
const { Reveal: deck, RevealNotes: notes } = /** @type {any} */ (window);
if (deck) {
  // Our own styles lay the slides out, because a figure that is scaled is hard to read and to drag.
  const layout = { disableLayout: true, scrollActivationWidth: null, transition: "none" };
  deck.initialize({ ...layout, hash: true, slideNumber: "c/t", plugins: [notes] }).then(() => {
    const refit = () => innerWidth >= 600 && fit(deck.getCurrentSlide());
    function onSlide() {
      for (const slide of deck.getSlides()) slide.inert = slide !== deck.getCurrentSlide();
      refit();
    }
    deck.on("slidechanged", onSlide);
    for (const change of ["resize", "click", "load"]) {
      window.addEventListener(change, () => requestAnimationFrame(refit));
    }
    onSlide();
    keepKeysForSlides(deck);
  });
}
