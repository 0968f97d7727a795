// The changes that involve more than the scene: a ready scene's slider, the rules, and Reset.
// Like the edits, they are pure functions.

/** @import { Figure, Ready, Rule, Scene } from "./protocol" */
import { same, uniqueName } from "./basics.js";
import { bounds, boxAround } from "./edits.js";
import { layoutOf } from "./layout.js";

/**
 * Makes an edit of a scene into an edit of the figure that holds it.
 * @template {unknown[]} Details
 * @param {(scene: Scene, ...details: Details) => Scene} edit @param {Details} details
 * @returns {(figure: Figure) => Figure}
 */
export function editing(edit, ...details) {
  return (figure) => ({ ...figure, scene: edit(figure.scene, ...details) });
}

/** The same for an edit that needs to know which plane is drawn. @returns {(figure: Figure) => Figure} */
export function editingAsDrawn(edit, ...details) {
  return (figure) => editing(edit, ...details, layoutOf(figure))(figure);
}

/** @param {Figure} figure @param {Scene} scene @param {Ready | null} ready @returns {Figure} */
export function open(figure, scene, ready = null) {
  return {
    ...figure,
    scene,
    start: scene,
    ready,
    startReady: ready,
    axiom: ready?.axiom ?? figure.axiom,
    step: 0,
    spareBox: null,
    work: uniqueName(),
  };
}

/** It begins a new piece of work, so the browser still keeps the old one. @param {Figure} figure */
export const reset = (figure) => open(figure, figure.start, figure.startReady);

/**
 * Changes r, the norm or the rules. A ready scene follows, unless the reader has edited it.
 * @param {Figure} figure @param {Partial<Scene>} settings @returns {Figure}
 */
export function change(figure, settings) {
  const changed = { ...figure, scene: { ...figure.scene, ...settings } };
  if (!figure.ready || !isAsPlaced(figure)) return changed;
  // Some stories set r themselves. To change it there is an edit, like moving a point.
  const isAgainstStory = "r" in settings && frameAt(figure.ready, figure.step, figure.scene).r;
  if (isAgainstStory) return changed;
  const followed = goToStep(changed, figure.step);
  const { box } = changed.scene;
  if (!box || same(figure.scene.box, placed(figure.ready, figure.step, figure.scene).box)) {
    return followed;
  }
  // The reader has moved the box, so it stays where they put it.
  return { ...followed, scene: { ...followed.scene, box: holding(box, followed.scene) } };
}

/** @param {Figure} figure @param {number[]} nu */
export function setNu(figure, nu) {
  const rules = figure.scene.rules.map((rule) => (rule.nu ? { ...rule, nu } : rule));
  return change(figure, { rules });
}

/**
 * Puts a rule on one side, or none. ν and Voronoi's box go and return with their rule.
 * @param {Figure} figure @param {number} side @param {Rule | undefined} rule
 */
export function setRule(figure, side, rule) {
  const { scene, start } = figure;
  const spareNu = scene.rules.find((old) => old.nu)?.nu ?? figure.spareNu;
  const spareBox = scene.box ?? figure.spareBox;
  const added = rule ? [rule.nu ? { ...rule, nu: spareNu } : rule] : [];
  const rules = scene.rules.toSpliced(side, 1, ...added);
  // A box that came without Voronoi was given to keep the points in, so it stays.
  const isFence = start.box && !needsBox(start.rules);
  const box = isFence || needsBox(rules) ? holding(spareBox, scene) : null;
  return change({ ...figure, spareNu, spareBox }, { rules, box });
}

/** @param {Rule[]} rules */
export const needsBox = (rules) => rules.some((rule) => rule.name === "voronoi" && !rule.own);

/** The box, grown to hold any points that have left it. @param {Scene} scene */
function holding(box, scene) {
  if (box?.[0].length !== scene.points[0].at.length) return boxAround(scene);
  return bounds([...box, ...scene.points.map((point) => point.at)]);
}

// Ready scenes

/** Places a ready scene's points. The rules and r stay as the reader set them. @param {Figure} figure */
export function goToStep(figure, step) {
  return figure.ready
    ? { ...figure, step, scene: placed(figure.ready, step, figure.scene) }
    : figure;
}

/** @param {Ready} ready @param {number} step @param {Scene} scene */
export function frameAt({ frames, framesByNorm }, step, { norm }) {
  return (framesByNorm[norm] ?? frames)[step];
}

/** A scene with these settings, and the points of one step. @param {Ready} ready @param {Scene} scene */
export function placed(ready, step, scene) {
  const { growth, selected, ...frame } = frameAt(ready, step, scene);
  const points = frame.points.map(([id, label, family, at], k) => {
    const grown = growth ? at.map((x, axis) => x + (scene.r - 1) * growth[k][axis]) : at;
    return { id, label, family, at: grown };
  });
  const box = needsBox(scene.rules) ? holding(frame.box, { ...scene, points }) : null;
  // Points that spread out with r need a wider view.
  const view = growth && scene.r > 1 ? widened(ready.view, scene.r) : ready.view;
  return { ...scene, points, box, view, selected, r: frame.r ?? scene.r };
}

/** Whether this is a ready scene whose points are where its slider put them. @param {Figure} figure */
export function isAsPlaced({ ready, step, scene }) {
  if (!ready) return false;
  const { points, r } = placed(ready, step, scene);
  return same([points, r], [scene.points, scene.r]);
}

/** The same view, from `factor` times as far away. */
function widened(view, factor) {
  const [low, high] = view;
  const centre = low.map((x, axis) => (x + high[axis]) / 2);
  return view.map((corner) => corner.map((x, k) => centre[k] + factor * (x - centre[k])));
}
