// The lists from which the reader chooses a rule and its settings.

/** @import { SceneControls } from "./protocol" */
import { show } from "./dom.js";
import { change, setNu, setRule } from "./figure.js";
import { about, describeNu, isSameChoice, ruleChoices, SHAPES } from "./rules.js";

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
export function nuList(controls, side) {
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
export function normList(controls, side) {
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
