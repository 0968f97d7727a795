// The weights of the scene on screen.
//
// The page works out what it can, and the rest comes from Python's newest answer. That answer names
// the scene that it is for. One for an older scene stands in, marked stale, while a newer one can
// be expected, and otherwise is not shown.

/** @import { Gap, Pane, Rule, Scene, Weighing } from "./protocol" */
/** @import { SceneStore } from "./scene_store.js" */
import { counted, same } from "./basics.js";
import { throwDarts } from "./darts.js";
import { about, describeSettings, placesOf, settingsOf } from "./rules/catalogue.js";
import { canWeigh, liesInPlane, weigh } from "./rules/weigh.js";

/** @type {WeakMap<Scene, Map<string, unknown>>} */
const remembered = new WeakMap();

/** A scene is drawn many times, and need not be weighed again. @template T @param {() => T} work */
function once(scene, name, work) {
  const known = remembered.get(scene) ?? new Map();
  remembered.set(scene, known);
  if (!known.has(name)) known.set(name, work());
  return /** @type {T} */ (known.get(name));
}

/** All that is needed to draw one rule. @param {SceneStore} store @param {Rule} rule @returns {Pane} */
export function paneFor(store, rule) {
  const { scene } = store.state;
  const weighing = canWeigh(rule, placesOf(scene))
    ? fromPage(store, rule)
    : fromPython(store, rule);
  const darts = store.setup.seed === undefined ? {} : dartsFor(store);
  return { ...factsOf(store, rule, scene), ...weighing, ...darts };
}

/**
 * The same for a scene of an experiment.
 * @param {SceneStore} store @param {Rule} rule @param {Scene} scene @param {Gap} gap @returns {Pane}
 */
export function paneInExperiment(store, rule, scene, { weights, error, was }) {
  const facts = factsOf(store, rule, scene);
  const hasRegions = facts.picture === "regions" && canWeigh(rule, placesOf(scene));
  const { regions } = hasRegions ? weigh(rule, scene, placesOf(scene)) : { regions: undefined };
  return { ...facts, weights, error, regions, was: was && Object.fromEntries(was) };
}

/** @param {SceneStore} store @param {Rule} rule @param {Scene} scene */
function factsOf({ setup }, rule, scene) {
  const facts = about(setup, rule);
  const settings = describeSettings(setup, rule, scene);
  const [isFlat, takesVoters] = [
    liesInPlane(placesOf(scene)),
    ["discs", "rings"].includes(facts.picture),
  ];
  // Around points that lie in no plane, discs would overlap where the balls do not.
  const picture = takesVoters && !isFlat ? "links" : facts.picture;
  return {
    ...facts,
    picture,
    isFlat,
    takesVoters,
    settings,
    norm: facts.takesNorm ? scene.norm : 2,
  };
}

/** @param {SceneStore} store @param {Rule} rule @returns {Weighing} */
function fromPage({ state: { scene, ready } }, rule) {
  const name = JSON.stringify(rule);
  const weighing = once(scene, name, () => weigh(rule, scene, placesOf(scene)));
  if (!ready?.compares) return weighing;
  return { ...weighing, was: once(scene, `${name} before`, () => withoutClones(rule, scene)) };
}

/** By id, what the first member of each family would weigh in the plane. @param {Scene} scene */
function withoutClones(rule, scene) {
  const isFounder = (point) => point === scene.points.find((p) => p.family === point.family);
  const founders = scene.points.filter(isFounder);
  const { weights = [] } = weigh(
    rule,
    scene,
    founders.map(({ at }) => at.slice(0, 2)),
  );
  return Object.fromEntries(founders.map(({ id }, k) => [id, weights[k]]));
}

/** @param {SceneStore} store @param {Rule} rule @returns {Weighing} */
function fromPython(store, rule) {
  const [{ scene }, { state, answer }] = [store.state, store.line.shown];
  const pane = answer.panes?.[state.scene.rules.findIndex((other) => same(other, rule))];
  const facts = (each) => [settingsOf(each), placesOf(each)];
  if (pane && same(facts(state.scene), facts(scene))) return pane;

  const hasGivenUp = store.line.status === "live" && store.isInStep;
  const note = hasGivenUp
    ? "These weights need Python, which stopped before it had finished."
    : whyNoAnswer(store, "These weights need");
  const older = pane?.weights;
  if (!rule.own && store.line.status === "absent") {
    return { note: `${note} Class-uniform and the other rules without voters work here.` };
  }
  if (!older || !store.line.hasPython || store.isInStep) return { note };
  // A point that has been added since gets no weight.
  const byId = new Map(state.scene.points.map(({ id }, k) => [id, older[k]]));
  const weights = scene.points.map(({ id }) => byId.get(id) ?? Number.NaN);
  return { weights, links: pane.links, isStale: true, note };
}

/** @param {SceneStore} store @returns {Partial<Pane>} */
function dartsFor({ state: { scene, throws, clears }, setup: { seed = 0 } }) {
  const title = `Exact gᵣ, and its estimate from ${counted(throws, "dart")} in each disc`;
  if (!throws) return { title };
  // After the darts are cleared, new ones land elsewhere.
  return {
    title,
    ...once(scene, `${throws} ${clears}`, () => throwDarts(scene, seed + clears, throws)),
  };
}

/** Says nothing while an answer is on its way. @param {SceneStore} store @param {string} thisNeeds */
export function whyNoAnswer({ line }, thisNeeds) {
  const reason = {
    busy: "which is busy",
    silent: "which is not answering",
    gone: "which has stopped or is out of reach",
    absent: "which this page does not have",
  }[line.status];
  return reason ? `${thisNeeds} Python, ${reason}.` : "";
}
