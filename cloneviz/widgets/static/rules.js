// What the page knows about the rules, and the three that it can weigh by itself.

/** @import { About, Rule, Scene, SceneSetup, Weighing } from "./protocol" */
import { same } from "./basics.js";
import { localVoting } from "./local_voting.js";
import { voronoi } from "./voronoi.js";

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

/** @param {Rule} rule @param {Scene} scene */
export function isWeighedInPage({ name, own }, { points }) {
  if (own) return false;
  return name === "uniform" || (["g_r", "voronoi"].includes(name) && points[0].at.length <= 2);
}

/** Only for a rule that `isWeighedInPage`. @param {Rule} rule @param {Scene} scene @returns {Weighing} */
export function weigh({ name }, { points, r, norm, box }) {
  const places = points.map((point) => point.at);
  if (name === "g_r") return { weights: localVoting(places, r, norm) };
  if (name === "voronoi" && box) return voronoi(places, box);
  return { weights: places.map(() => 1 / places.length) };
}

/**
 * Each family's weight in the plane, if it had only its first member.
 * @param {Rule} rule @param {Scene} scene @returns {Record<number, number>}
 */
export function withoutClones(rule, scene) {
  const isFounder = (point) => point === scene.points.find((p) => p.family === point.family);
  const points = scene.points.filter(isFounder).map((p) => ({ ...p, at: p.at.slice(0, 2) }));
  const box = scene.box?.map((corner) => corner.slice(0, 2)) ?? null;
  const { weights = [] } = weigh(rule, { ...scene, points, box });
  return Object.fromEntries(points.map(({ family }, k) => [family, weights[k]]));
}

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
