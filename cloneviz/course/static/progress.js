// Which lessons the reader has done. The browser keeps that, separately for each site.

const KEY = `cloneviz.progress ${new URL(".", location.href).pathname}`;

/** By each lesson's name, whether it is done. @returns {Record<string, boolean>} */
function read() {
  try {
    return JSON.parse(localStorage.getItem(KEY) ?? "{}").lessons ?? {};
  } catch {
    return {}; // The browser may forbid storage.
  }
}

/** @param {string} name @param {boolean} isDone */
function note(name, isDone) {
  try {
    localStorage.setItem(
      KEY,
      JSON.stringify({ version: 1, lessons: { ...read(), [name]: isDone } }),
    );
  } catch {}
}

/** To reach the foot of a lesson is to have done it, unless the reader says no. @param {HTMLInputElement} box */
function followLesson(box) {
  box.checked = read()[box.name] === true;
  box.addEventListener("change", () => note(box.name, box.checked));
  new IntersectionObserver((sightings) => {
    if (!sightings.some(({ isIntersecting }) => isIntersecting) || box.name in read()) return;
    box.checked = true;
    note(box.name, true);
  }).observe(box);
}

function markContents() {
  const cards = [...document.querySelectorAll("[data-lesson]")];
  const isDone = (card) => read()[card.dataset.lesson] === true;
  for (const card of cards) card.classList.toggle("is-done", isDone(card));
  const [start, next] = [document.querySelector(".start"), cards.find((card) => !isDone(card))];
  if (!start || !next || !cards.some(isDone)) return;
  start.textContent = "Continue the course";
  start.setAttribute("href", next.querySelector("a")?.getAttribute("href") ?? "");
}

const box = document.querySelector(".done input");
if (box instanceof HTMLInputElement) followLesson(box);
// This comes again when the reader returns with the browser's Back button.
else window.addEventListener("pageshow", markContents);
