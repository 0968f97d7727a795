// What the page knows about the rules, and how it names them.

/** @import { About, Rule, Scene, ScenePoint, SceneSetup, Settings } from "../protocol" */
import { same } from "../basics.js";

export const SHAPES = { 2: "discs", 1: "diamonds", inf: "squares" };

/** @param {SceneSetup} setup @param {Rule} rule @returns {About} */
export function about(setup, rule) {
  if (!rule.own) return setup.rules[rule.name];
  const [takesNu, takesNorm] = [false, true];
  return { title: rule.name, picture: "points", length: "", locality: 2, takesNu, takesNorm };
}

/** The built-in rules, and then the user's own. @param {SceneSetup} setup @param {Scene} scene @returns {Rule[]} */
export function ruleChoices(setup, scene) {
  const builtIn = Object.entries(setup.rules).map(([name, { takesNu }]) =>
    takesNu ? { name, nu: [1, 1] } : { name },
  );
  const fromFile = scene.rules.filter((rule) => rule.own && rule.function === undefined);
  return [...builtIn, ...setup.ownRules, ...fromFile];
}

/** Whether these are one rule, perhaps with different shapes of ν. @param {Rule} a @param {Rule} b */
export const isSameChoice = (a, b) => same({ ...a, nu: null }, { ...b, nu: null });

/**
 * What the weights depend on besides the points, for the title of the picture.
 * @param {SceneSetup} setup @param {Rule} rule @param {Scene} scene
 */
export function describeSettings(setup, rule, { r, norm, points }) {
  const { length, takesNorm } = about(setup, rule);
  const parts = [];
  if (length) parts.push(`${length} = ${+r.toPrecision(6)}`);
  if (rule.nu) parts.push(describeNu(setup, rule.nu));
  if (norm !== 2 && !takesNorm) parts.push("Euclidean");
  else if (norm !== 2 && length) parts.push(SHAPES[norm]);
  if (points[0].at.length > 2) parts.push(`in ${points[0].at.length}-D`);
  return parts.join(", ");
}

/** @param {SceneSetup} setup @param {number[]} nu */
export function describeNu({ shapesOfNu }, nu) {
  const name = Object.keys(shapesOfNu).find((key) => same(shapesOfNu[key], nu));
  return `ν: ${name ?? `Beta(${nu.join(", ")})`}`;
}

/** All that a rule's weights depend on, besides the places. @param {Scene} scene @returns {Settings} */
export const settingsOf = ({ r, norm, box }) => ({ r, norm, box });

/** @param {{points: ScenePoint[]}} scene */
export const placesOf = ({ points }) => points.map(({ at }) => at);
