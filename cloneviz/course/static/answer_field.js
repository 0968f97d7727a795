// A field that checks the answer to an exercise. Its replies come from answers.py.

/** @import { Model, Reply } from "./protocol" */
import { div, html, set } from "../../widgets/static/dom.js";

const NOT_A_NUMBER = "Write a number such as 0.25, 1/4 or 25%.";

/** The value of a decimal, a fraction or a percentage. For anything else it is NaN. @param {string} text */
export function numberIn(text) {
  const plain = text
    .replace(/(?<=\d)(?=[¼-¾⅐-⅞])/, " ") // Or 1½ would be read as 11/2.
    .normalize("NFKC")
    .replace("⁄", "/")
    .replace("−", "-")
    .replace(/(?<=^\s*-?[1-9]\d{0,2}),(?=\d{3}\s*$)/, "")
    .replaceAll(",", ".")
    .trim();
  const scale = plain.endsWith("%") ? 100 : 1;
  const parts = plain.replace(/%$/, "").split("/");
  const numbers = parts.map((part) => (part.trim() ? Number(part) : Number.NaN));
  return numbers.reduce((top, bottom) => top / bottom) / scale;
}

/** @param {Reply} reply @param {string[]} typed */
function fits({ text, ranges }, typed) {
  if (!ranges) return typed.join(" ").toLowerCase().trim().split(/\s+/).join(" ") === text;
  const isInside = (x, k) => ranges[k].some(([low, high]) => low <= x && x <= high);
  return ranges.length === typed.length && typed.map(numberIn).every(isInside);
}

/** Says how an answer did. An empty hint means that it is right. @param {Element} node @param {string} hint */
function report(node, hint) {
  set(node, { text: hint ? `✗ Not yet. ${hint}` : "✓ Right.", "data-right": `${!hint}` });
}

/** @param {{model: Model, el: HTMLElement}} host */
export function render({ model, el }) {
  /** @type {{replies: Reply[], hint: string}} */
  const { replies, hint } = JSON.parse(model.get("_setup"));
  const { ranges } = replies[0];
  const fields = Array.from({ length: ranges?.length ?? 1 }, (_, k) =>
    html("input", {
      type: "text",
      autocomplete: "off",
      "aria-label": ranges && ranges.length > 1 ? `Number ${k + 1} of your answer` : "Your answer",
    }),
  );
  const outcome = html("div", { class: "cv-outcome", role: "status" });
  const check = html("button", { type: "submit" }, "Check");
  const label = fields.length > 1 ? "Your answers, in order:" : "Your answer:";
  const form = html("form", { class: "cv-buttons" }, label, ...fields, check);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const typed = fields.map(({ value }) => value);
    if (typed.some((text) => !text.trim())) return report(outcome, "Fill in every field.");
    const isReadable = !ranges || typed.map(numberIn).every(Number.isFinite);
    const reply = replies.find((each) => fits(each, typed));
    report(outcome, reply?.hint ?? (isReadable ? hint : NOT_A_NUMBER));
  });
  el.append(div("cv-root cv-answer", form, outcome));
}
