// The line over a picture, with the rule, its settings and the choice of view, and the legend.

/** @import { Content, SceneControls } from "./protocol" */
import { shortName } from "./basics.js";
import { byPlace, div, html, join, set, show } from "./dom.js";
import { selectedPoint } from "./edits.js";
import { change, setNu, setRule } from "./figure.js";
import { bandColour } from "./landscape.js";
import { shadeAtDepth } from "./pictures.js";
import { about, describeNu, isSameChoice, ruleChoices, SHAPES } from "./rules/catalogue.js";
import { hasVoters } from "./votes.js";

const VIEWS = {
  depth: ["Depth", "Show each rule's own picture"],
  votes: ["Votes", "Show the voters, and how the selected point collects its weight"],
  landscape: ["Landscape", "Show what the selected point would weigh at each place"],
};

/** @param {SceneControls} controls @param {number} side */
export function heading(controls, side) {
  const { seed, controls: wanted } = controls.shell.store.setup;
  const has = (name) => seed === undefined && wanted.includes(name);
  const [node, title, settings] = [div("cv-heading"), div("cv-title"), div("cv-settings")];
  if (has("rules")) {
    const list = side
      ? ruleList(controls, 1, "Second rule", "(no second rule)")
      : ruleList(controls, 0, "Rule");
    list.classList.add("cv-title");
    node.append(list);
  }
  node.append(title);
  if (has("nu")) node.append(nuList(controls, side));
  if (has("norm")) node.append(normList(controls, side));
  node.append(settings);
  if (has("show") && side === 0) node.append(viewSwitch(controls));
  const [words, swatches, ending] = [html("span"), div("cv-swatches"), html("span")];
  const legendNode = div("cv-legend", words, swatches, ending);

  /** @param {Content} content @param {number[]} levels Those of the landscape. */
  function draw(content, levels) {
    const { pane, scene } = content;
    const isFlat = scene.points[0].at.length < 3; // Then the lists say all that the settings do.
    set(title, { text: pane.title });
    set(settings, { text: pane.settings, title: pane.settings, "data-flat": isFlat });
    const legend = legendOf(content, levels, side === scene.rules.length - 1);
    show(legendNode, legend.text);
    set(words, { text: legend.text ?? "" });
    set(ending, { text: legend.ending ?? "" });
    join(swatches, legend.swatches ?? [], byPlace, () => html("span"), set);
  }
  return { node, legend: legendNode, draw };
}

/** What holds for both rules stands only in the last pane. @param {Content} content @param {number[]} levels */
function legendOf({ scene, pane, show: view }, levels, isLast) {
  if (view !== "depth" && !isLast) return {};
  if (view === "landscape") {
    if (levels.length === 0) return {};
    const band = (_, k) => ({ text: "", style: `background:${bandColour(k, levels)}` });
    const start = `${shortName(selectedPoint(scene), scene.points)} would weigh`;
    if (levels.length === 2) return { text: `${start} about ${levels[1].toFixed(2)} anywhere` };
    return {
      text: `${start} ${levels[0]}`,
      swatches: levels.slice(1).map(band),
      ending: `${levels.at(-1)}`,
    };
  }
  if (!hasVoters(scene, pane)) return {};
  if (view === "votes") return { text: "Each dot is a voter." };
  const shade = (text) => ({ text, style: `--depth:${shadeAtDepth(text)}` });
  return pane.picture === "discs" ? { text: "depth", swatches: [1, 2, 3, 4].map(shade) } : {};
}

/** @param {SceneControls} controls */
function viewSwitch(controls) {
  const buttons = Object.entries(VIEWS).map(([view, [text, title]]) => {
    const node = controls.button(text, title, () => (figure) => ({ ...figure, show: view }));
    controls.shell.onDraw((figure) => set(node, { "aria-pressed": `${figure.show === view}` }));
    return node;
  });
  return html(
    "div",
    { class: "cv-switch", role: "group", "aria-label": "The picture shows" },
    ...buttons,
  );
}

/** `none` is the text of the option for no rule, if there is one. @param {SceneControls} controls */
export function ruleList(controls, side, name, none = "") {
  const { store } = controls.shell;
  const choices = () => ruleChoices(store.setup, store.state.scene);
  return controls.choice(
    name,
    ({ scene: { rules } }) => {
      const options = choices().map((rule, k) => [`${k}`, about(store.setup, rule).title]);
      const chosen = rules[side] && choices().findIndex((rule) => isSameChoice(rule, rules[side]));
      return { options: none ? [["", none], ...options] : options, value: `${chosen ?? ""}` };
    },
    (value) => (figure) => setRule(figure, side, value === "" ? undefined : choices()[+value]),
  );
}

/** @param {SceneControls} controls */
function nuList(controls, side) {
  const { setup } = controls.shell.store;
  const list = controls.choice(
    "ν",
    ({ scene }) => {
      const nu = scene.rules[side]?.nu;
      const shapes = Object.values(setup.shapesOfNu);
      if (nu && !shapes.some((shape) => `${shape}` === `${nu}`)) shapes.push(nu);
      show(list, nu);
      return {
        options: shapes.map((shape) => [`${shape}`, describeNu(setup, shape)]),
        value: `${nu}`,
      };
    },
    (value) => (figure) => setNu(figure, value.split(",").map(Number)),
  );
  list.classList.add("cv-nu");
  return list;
}

/** @param {SceneControls} controls */
function normList(controls, side) {
  const { setup } = controls.shell.store;
  const options = ["2", "1", "inf"].map((norm) => [norm, SHAPES[norm]]);
  const list = controls.choice(
    "Shape of the balls",
    ({ scene }) => {
      const facts = scene.rules[side] && about(setup, scene.rules[side]);
      show(list, facts?.takesNorm && facts.length && scene.points[0].at.length > 1);
      return { options, value: `${scene.norm}` };
    },
    (value) => (figure) => change(figure, { norm: value === "inf" ? value : +value }),
  );
  list.classList.add("cv-norm");
  return list;
}
