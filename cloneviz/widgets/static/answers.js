// The weights and the verdicts for the scene on screen.
//
// The page works out what it can. The rest comes from Python's newest answer, or from the
// recording of a ready scene. Every answer names the scene that it is for. An answer for an older
// scene stands in, marked stale, while a newer one can be expected, and otherwise is not shown.

/** @import { Answer, Axiom, Pane, Reading, Rule, Scene, Weighing } from "./protocol" */
/** @import { SceneStore } from "./scene_store.js" */
import { counted, same } from "./basics.js";
import { placed } from "./figure.js";
import { about, describeSettings, isWeighedInPage, weigh, withoutClones } from "./rules.js";

/** @typedef {Answer & {scene: Scene}} NamedAnswer */

/** @type {WeakMap<Scene, Map<Rule, Weighing>>} */
const weighed = new WeakMap();

/** All that is needed to draw one rule. @param {SceneStore} store @param {Rule} rule @returns {Pane} */
export function paneFor(store, rule) {
  const { setup, state } = store;
  const facts = about(setup, rule);
  const weighing = isWeighedInPage(rule, state.scene)
    ? fromPage(store, rule)
    : fromPython(store, rule);
  return {
    ...facts,
    ...weighing,
    ...(setup.hasDarts ? dartsFor(store) : {}),
    settings: describeSettings(setup, rule, state.scene),
    norm: facts.takesNorm ? state.scene.norm : 2,
  };
}

/** @param {SceneStore} store @param {Rule} rule @returns {Weighing} */
function fromPage({ state: { scene, ready } }, rule) {
  // A scene is drawn again whenever Python speaks, and need not be weighed again.
  const known = weighed.get(scene) ?? new Map();
  weighed.set(scene, known);
  if (!known.has(rule)) known.set(rule, weigh(rule, scene));
  return { ...known.get(rule), before: ready?.compares ? withoutClones(rule, scene) : null };
}

/** @param {SceneStore} store @param {Rule} rule @returns {Weighing} */
function fromPython(store, rule) {
  const { scene } = store.state;
  const sideIn = (answer) => answer.scene.rules.findIndex((other) => same(other, rule));
  const answers = answersAtHand(store).filter((answer) => answer.panes?.[sideIn(answer)]);
  const current = answers.find((answer) => weighsAlike(answer.scene, scene));
  if (current) return current.panes?.[sideIn(current)] ?? {};

  const [older, note] = [answers.at(-1), whyNoAnswer(store, "These weights need")];
  const weights = older?.panes?.[sideIn(older)].weights;
  if (!older || !weights || !isAnswerComing(store)) return { note };
  return { weights: inPresentOrder(weights, older.scene, scene), isStale: true, note };
}

/** @param {SceneStore} store @returns {Partial<Pane>} */
function dartsFor(store) {
  const [{ scene, throws, clears }, { state: asked, answer }] = [store.state, store.line.shown];
  const title = `Exact gᵣ, and its estimate from ${counted(throws, "dart")} in each disc`;
  if (!throws) return { title };
  const areSameDarts = asked.throws === throws && asked.clears === clears;
  const isCurrent = areSameDarts && weighsAlike(asked.scene, scene);
  const isComing = isAnswerComing(store);
  const ordered = (list) => list && inPresentOrder(list, asked.scene, scene);
  return {
    title,
    darts: areSameDarts || isComing ? ordered(answer.darts) : undefined,
    estimates: isCurrent || isComing ? ordered(answer.estimates) : undefined,
    areEstimatesStale: !isCurrent,
    note: isCurrent ? "" : whyNoAnswer(store, "The darts need"),
  };
}

/**
 * The axioms with a reading for each rule, and the label of the point that they were read at.
 * @param {SceneStore} store @returns {{axioms: Axiom[], tested: string, note: string}}
 */
export function verdictsFor(store) {
  const { scene } = store.state;
  const answers = answersAtHand(store).filter((answer) => answer.readings);
  const alike = answers.filter(
    (answer) => weighsAlike(answer.scene, scene) && same(answer.scene.points, scene.points),
  );
  const isComing = isAnswerComing(store);
  // Without Python, verdicts that were read at another point are better than none.
  const current = alike.find((x) => x.scene.selected === scene.selected || !isComing);
  const answer = current ?? (isComing ? answers.at(-1) : undefined);

  /** @param {string} key @param {Rule} rule @returns {Reading} */
  function readingOf(key, rule) {
    const side = answer?.scene.rules.findIndex((other) => same(other, rule)) ?? -1;
    const reading = answer?.readings?.[key][side];
    if (reading && current && !reading.stale) return reading;
    if (reading && isComing) return { ...reading, stale: true };
    const text = whyNoAnswer(store, "A verdict on this scene needs") || "Measuring…";
    return { status: "idle", gap: null, text, ids: [], stale: isComing };
  }

  const listed = scene.axioms ? (store.setup.axioms ?? []) : [];
  const { points, selected } = current?.scene ?? scene;
  return {
    axioms: listed.map((x) => ({
      ...x,
      readings: scene.rules.map((rule) => readingOf(x.key, rule)),
    })),
    tested: points.find((point) => point.id === selected)?.label ?? "",
    note: isComing && !current ? whyNoAnswer(store, "New verdicts need") : "",
  };
}

/** The recorded answer for this step if there is one, and then Python's newest. @param {SceneStore} store @returns {NamedAnswer[]} */
function answersAtHand(store) {
  const [{ ready, step }, { shown }] = [store.state, store.line];
  const recorded = (store.setup.recorded ?? []).flatMap(({ ready: name, scene, answers }) =>
    name === ready?.name ? [{ ...answers[step], scene: placed(ready, step, scene) }] : [],
  );
  return [...recorded, { ...shown.answer, scene: shown.state.scene }];
}

/** Whether any rule must give two scenes the same weights. @param {Scene} a @param {Scene} b */
function weighsAlike(a, b) {
  const facts = ({ r, norm, box, points }) => [r, norm, box, points.map((point) => point.at)];
  return same(facts(a), facts(b));
}

/** Takes a list for the points of an older scene. A new point gets nothing. @param {Scene} older @param {Scene} scene */
function inPresentOrder(list, older, scene) {
  const byId = new Map(older.points.map(({ id }, k) => [id, list[k]]));
  return scene.points.map(({ id }) => byId.get(id));
}

/** @param {SceneStore} store */
function isAnswerComing({ line, isInStep }) {
  return line.hasPython && !isInStep;
}

/** Says nothing while an answer is on its way. @param {SceneStore} store @param {string} thisNeeds */
function whyNoAnswer(store, thisNeeds) {
  const reasons = {
    live: store.isInStep && "which stopped before it had finished",
    busy: "which is busy",
    silent: "which is not answering",
    gone: "which has stopped or is out of reach",
    absent: "which this page does not have",
  };
  const reason = reasons[store.line.status];
  return reason ? `${thisNeeds} Python, ${reason}.` : "";
}
