// A scene as the text of its file. This is the format of scenes/scene.py.

/** @import { Rule, Scene, SceneSetup } from "./protocol" */
import { Refusal } from "./basics.js";
import { quoted } from "./checks.js";
import { boxAround } from "./edits.js";
import { needsBox } from "./figure.js";

const FORMAT = "cloneviz.scene";
const VERSION = 2; // Version 1 has no norm, which is then 2.

/** @param {Scene} scene */
export function sceneAsText(scene) {
  const rules = scene.rules.map(({ name, nu, own }) => ({ name, nu, own }));
  return JSON.stringify({ format: FORMAT, version: VERSION, ...scene, rules });
}

/**
 * Checks that each entry is of the right kind. `checkScene` then looks at the values.
 * @param {string} text @param {SceneSetup} setup @returns {Scene}
 */
export function sceneFromText(text, setup) {
  const file = openEnvelope(text);
  const points = entry(file, "points", Array.isArray).map((point) => ({
    id: entry(point, "id", isCount),
    label: entry(point, "label", (x) => typeof x === "string"),
    family: entry(point, "family", isCount),
    at: entry(point, "at", Array.isArray),
  }));
  if (points.length === 0) throw damaged("it has no points");
  const ids = points.map((point) => point.id);
  if (new Set(ids).size < ids.length) throw damaged("two points have the same id");
  const rules = entry(file, "rules", (x) => Array.isArray(x) && [1, 2].includes(x.length));
  const selected = entry(file, "selected", Number.isInteger);
  const scene = {
    points,
    r: entry(file, "r", Number.isFinite),
    rules: rules.map((rule) => readRule(rule, setup)),
    box: entry(file, "box", (x) => x === null || areCorners(x)),
    view: entry(file, "view", areCorners),
    selected: ids.includes(selected) ? selected : ids.at(-1),
    axioms: entry(file, "axioms", (x) => typeof x === "boolean"),
    norm: file.version === 1 ? 2 : entry(file, "norm", (x) => [1, 2, "inf"].includes(x)),
    ...(file.axes && { axes: entry(file, "axes", (x) => areNames(x, points[0].at.length)) }),
  };
  if (setup.seed !== undefined) return { ...scene, rules: [{ name: "g_r" }], axioms: false };
  return !scene.box && needsBox(scene.rules) ? { ...scene, box: boxAround(scene) } : scene;
}

/** Any other text is taken for the cells of a spreadsheet. @param {string} text */
export const isSceneText = (text) => /^[\s`]*(json)?\s*([{[]|$)/.test(text);

/** @param {string} text */
function openEnvelope(text) {
  // A scene that was handed round in a chat often comes back in a code fence.
  const bare = text
    .replace(/^[\s`]*(json)?/, "")
    .trimEnd()
    .replace(/`{1,9}$/, "");
  if (!bare)
    throw new Refusal("There is nothing to open. Paste a scene's text, or choose its file.");
  let file;
  try {
    file = JSON.parse(bare);
  } catch (error) {
    throw damaged(`it is not valid JSON (${/** @type {Error} */ (error).message})`);
  }
  if (file?.format !== FORMAT) {
    throw new Refusal(`This is not a scene file: it lacks "format": "${FORMAT}".`);
  }
  if (entry(file, "version", (x) => Number.isInteger(x) && x > 0) > VERSION) {
    throw new Refusal(
      `This scene file has format version ${file.version}, and this cloneviz reads up to ` +
        `version ${VERSION}. Upgrade cloneviz to open it.`,
    );
  }
  return file;
}

/** @param {SceneSetup} setup @returns {Rule} */
function readRule(written, setup) {
  const { rules, ownRules } = setup;
  const rule = typeof written === "string" ? { name: written } : written;
  if (rule?.own === true) {
    // A file names a user's rule but holds no code, so we look among the rules seen here.
    const name = entry(rule, "name", (x) => typeof x === "string");
    return ownRules.findLast((known) => known.name === name) ?? { name, own: true };
  }
  const name = entry(rule, "name", (x) => Object.hasOwn(rules, x));
  if (!rules[name].takesNu) return { name };
  const isShape = (x) => x?.length === 2 && x.every?.((part) => Number.isFinite(part) && part > 0);
  return { name, nu: entry({ nu: [1, 1], ...rule }, "nu", isShape) };
}

/** `holder[key]`, which must be there and pass the test. */
function entry(holder, key, isRight) {
  const value = holder?.[key];
  if (value === undefined) throw damaged(`"${key}" is missing`);
  if (!isRight(value)) throw damaged(`"${key}" cannot be ${quoted(JSON.stringify(value))}`);
  return value;
}

const isCount = (x) => Number.isInteger(x) && x >= 0 && x < 2 ** 50;
const areNames = (x, count) => x.length === count && x.every?.((name) => typeof name === "string");
const areCorners = (x) => Array.isArray(x) && x.length === 2 && x.every(Array.isArray);
const damaged = (fault) => new Refusal(`This scene file is damaged: ${fault}.`);
