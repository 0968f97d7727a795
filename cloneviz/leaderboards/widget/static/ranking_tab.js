// The plain and the weighted ranking, linked, beside an attack on both.

/** @import { ShownTable } from "./protocol" */
/** @import { Commands } from "./commands.js" */
/** @import { Controls } from "../../../widgets/static/controls.js" */
import { asNumber, labelled } from "../../../widgets/static/controls.js";
import { div, html, scrollWithin, set } from "../../../widgets/static/dom.js";

const percent = (share) => `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;

/** @param {Controls<Commands>} controls */
export function rankingTab(controls) {
  const boost = controls.choice(
    "Model to boost",
    ({ models, attack }) => ({
      options: models.map(([name, rank]) => [name, `${rank}. ${name}`]),
      value: attack.model,
    }),
    (model) => ({ do: "attack", model }),
  );
  const amount = (name, text, most, step) => {
    const command = (value) => ({ do: /** @type {const} */ ("attack"), [name]: value });
    const range = ({ attack }) => ({ min: 0, max: most(attack), step, value: attack[name] });
    const field = controls.field(
      `Value of ${name}`,
      ({ attack }) => `${attack[name]}`,
      () => (typed) => command(asNumber(typed)),
    );
    return div(
      `cv-amount cv-${name}`,
      html("span", {}, text),
      controls.slider(name, range, command),
      field,
    );
  };
  const [story, cards, remark] = [div("cv-story"), div("cv-cards"), div("cv-hint")];
  const attack = div(
    "cv-attack",
    labelled("Boost", boost),
    story,
    amount("copies", "Copies of that task", ({ mostCopies }) => mostCopies, 1),
    amount("noise", "Noise in each copy, in standard deviations", () => 1, 0.05),
    cards,
    remark,
  );
  const [lists, unlisted] = [
    html("div", { class: "cv-rankings", tabindex: 0 }),
    div("cv-hint cv-unlisted"),
  ];
  const rankings = html("section", {}, lists, unlisted);
  const node = controls.shell.state.controls.includes("attack")
    ? div("cv-ranking-tab", attack, rankings)
    : div("cv-ranking-tab cv-no-attack", rankings);
  lists.addEventListener("click", ({ target }) => {
    const model = /** @type {Element} */ (target).closest("[title]")?.getAttribute("title");
    if (model) controls.shell.act({ do: "attack", model }, boost);
  });

  let drawn = "";
  /** @param {ShownTable} state */
  function draw({ chart, attack: { task, copies, ...rest }, ...state }) {
    story.replaceChildren("It does best on ", html("b", { title: task }, task), ".");
    cards.replaceChildren(
      ...Object.entries(rest.cards).map(([name, card]) => drawCard(name, card, copies)),
    );
    set(remark, { text: rest.remark });
    set(unlisted, { text: state.unlisted });
    if (chart === drawn) return;
    drawn = chart;
    lists.innerHTML = chart; // Python has escaped the names in it.
    requestAnimationFrame(() => {
      for (const row of lists.querySelectorAll("div.cv-chosen")) scrollWithin(lists, row);
    });
  }
  return { node, draw };
}

/** @param {string} name @param {number[]} card @param {number} copies */
function drawCard(name, [rank, newRank, weight, newWeight], copies) {
  return html(
    "div",
    { class: "cv-card", "data-ranking": name, "data-before": rank, "data-after": newRank },
    html("span", {}, `${name} rank`),
    html("b", {}, copies ? `${rank} → ${newRank}` : `${rank}`),
    html("span", {}, "that task's weight"),
    html("span", {}, `${percent(weight)}${copies ? ` → ${percent(newWeight)}` : ""}`),
  );
}
