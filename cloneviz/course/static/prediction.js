// A question whose answer stays out of sight until the reader has guessed.

/** @import { Model, ShownPrediction } from "./protocol" */
import { button } from "../../widgets/static/controls.js";
import { div, html } from "../../widgets/static/dom.js";
import { Line } from "../../widgets/static/line.js";

/** @param {{model: Model, el: HTMLElement}} host */
export function render({ model, el }) {
  /** @type {Line<ShownPrediction>} */
  const line = new Line(model, () => line.shown.guess && reveal(line.shown.guess));
  const { ask, options, answer, reason } = line.shown;
  const outcome = html("div", { "aria-live": "polite", tabindex: -1 });
  const choose = (guess) => () => {
    reveal(guess);
    outcome.focus({ preventScroll: true });
    line.send({ guess });
  };
  const choices = div("cv-buttons", ...options.map((text) => button(text, "", choose(text))));

  function reveal(guess) {
    if (!choices.parentNode) return; // A guess is final.
    choices.remove();
    window.dispatchEvent(new Event("cv-guess"));
    const verdict =
      guess === answer
        ? html("b", { class: "cv-right" }, "✓ That is right.")
        : html("b", { class: "cv-wrong" }, `The answer: ${answer}.`);
    const explanation = html("div");
    explanation.innerHTML = reason; // Python has escaped all the text in it.
    outcome.append(
      html("div", {}, "Your guess: ", html("b", {}, `${guess}.`), " ", verdict),
      explanation,
    );
  }

  // With Jupyter's own class, text and tables look as they do in the rest of the lesson.
  const question = html("div", {}, html("b", {}, "Predict."), ` ${ask}`);
  el.append(div("cv-root cv-prediction jp-RenderedHTMLCommon", question, choices, outcome));
  // An Explorer whose verdict would give the answer away waits for as long as it finds these.
  choices.dataset.asks = line.shown.model;
  window.dispatchEvent(new Event("cv-guess"));
  return line.listen(model);
}
