// The plain and the weighted ranking, linked, beside an attack on both.

/** @import { ShownTable } from "./protocol" */
/** @import { Commands } from "./commands.js" */
/** @import { Controls } from "../../../widgets/static/controls.js" */
import { asNumber, labelled } from "../../../widgets/static/controls.js";
import { div, html, scrollWithin, set, svg } from "../../../widgets/static/dom.js";

const percent = (share) => `${(100 * share).toFixed(share < 0.1 ? 1 : 0)}%`;

/** @param {Controls<Commands>} controls */
export function rankingTab(controls) {
  const boost = controls.choice(
    "Model to boost",
    ({ models, attack }) => ({
      options: models.map((m) => [m.name, `${m.plain.rank}. ${m.name}`]),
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
  const heads = div(
    "cv-heads",
    html("b", {}, "Plain ranking"),
    html("span"),
    html("b", {}, "Weighted ranking"),
  );
  const rankings = html("section", {}, heads, lists, unlisted);
  const node = controls.shell.state.controls.includes("attack")
    ? div("cv-ranking-tab", attack, rankings)
    : div("cv-ranking-tab cv-no-attack", rankings);
  lists.addEventListener("click", ({ target }) => {
    const model = /** @type {Element} */ (target).closest("[title]")?.getAttribute("title");
    if (model) controls.shell.act({ do: "attack", model }, boost);
  });

  let drawn = "";
  /** @param {ShownTable} state */
  function draw({ models, attack: { model, task, copies, ...rest }, ...state }) {
    story.replaceChildren("It does best on ", html("b", { title: task }, task), ".");
    cards.replaceChildren(
      ...Object.entries(rest.cards).map(([name, card]) => drawCard(name, card, copies)),
    );
    set(remark, { text: rest.remark });
    set(unlisted, { text: state.unlisted });
    const key = JSON.stringify([models, model]);
    if (key === drawn) return;
    drawn = key;
    lists.replaceChildren(...drawRankings(models, model));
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

/** @param {ShownTable["models"]} models @param {string} chosen */
function drawRankings(models, chosen) {
  const ordered = (by) => models.toSorted((a, b) => a[by].rank - b[by].rank);
  const [before, after] = [ordered("plain"), ordered("weighted")];
  const row = (m, by) =>
    html(
      "div",
      { class: m.name === chosen && "cv-chosen", title: m.name },
      html("i", {}, `${m[by].rank}`),
      html("span", {}, m.name),
      html("small", {}, m[by].score),
    );
  const list = (rows, by) => div(`cv-ranks cv-${by}`, ...rows.map((m) => row(m, by)));
  const lines = before.map((m, k) => {
    const [from, to, rise] = [k + 0.5, after.indexOf(m) + 0.5, m.plain.rank - m.weighted.rank];
    const way = m.name === chosen ? "cv-chosen" : rise > 0 ? "cv-up" : rise < 0 && "cv-down";
    return svg("path", { d: `M0,${from}C50,${from} 50,${to} 100,${to}`, class: way });
  });
  const shape = { viewBox: `0 0 100 ${models.length}`, preserveAspectRatio: "none" };
  const links = svg(
    "svg",
    { ...shape, style: `height:calc(${models.length} * var(--row))` },
    ...lines,
  );
  return [list(before, "plain"), links, list(after, "weighted")];
}
