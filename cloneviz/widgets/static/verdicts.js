// A row of verdicts that opens one axiom at a time.

/** @import { Axiom } from "./protocol" */
/** @import { SceneStore } from "./scene_store.js" */
/** @import { Shell } from "./shell.js" */
import { shorten } from "./basics.js";
import { byPlace, div, html, join, set, show } from "./dom.js";

const MARKS = { broken: "✗", holds: "✓", idle: "–" };
const WORDS = { broken: "broken.", holds: "holds.", idle: "untested." };

/** The axiom that the reader opened; else the first that is broken. @param {Axiom[]} axioms */
export function openAxiom(axioms, key) {
  const isBroken = (axiom) => axiom.isPromised && axiom.readings.some((r) => r.status === "broken");
  return axioms.find((axiom) => axiom.key === key) ?? axioms.find(isBroken) ?? axioms.at(0);
}

/** The number of the open axiom, under the id of each point that breaks it. @param {Axiom} [axiom] */
export function offences(axiom, side = 0) {
  return new Map(axiom?.readings[side].ids.map((id) => [id, [axiom.number]]));
}

/** @param {Shell<SceneStore>} shell */
export function verdictPanel(shell) {
  const [row, details] = [div("cv-verdicts"), div("cv-details")];
  const [statement, scope] = [html("b"), html("span", { class: "cv-scope" })];
  const node = div("cv-axioms", row, div("cv-statement", statement, scope), details);

  /** @param {Axiom} axiom */
  function createVerdict({ key, number, name, statement: title, isPromised }) {
    const label = html("span", { class: "cv-axiom-name" }, name + (isPromised ? "" : "*"));
    const attributes = {
      type: "button",
      title,
      "data-axiom": key,
      class: !isPromised && "cv-optional",
    };
    const verdict = html(
      "button",
      attributes,
      `${number} `,
      label,
      html("span", { class: "cv-marks" }),
    );
    verdict.addEventListener("click", () => shell.act((figure) => ({ ...figure, axiom: key })));
    return verdict;
  }

  /**
   * `titles` are those of the rules, and `remark` goes beside the open axiom's statement.
   * @param {Axiom[]} axioms @param {Axiom | undefined} open @param {string[]} titles
   */
  function draw(axioms, open, titles, remark) {
    show(node, open);
    const isStale = axioms.some(({ readings }) => readings.some(({ stale }) => stale));
    set(node, { "data-stale": `${isStale}` });
    if (!open) return;
    show(row, axioms.length > 1);
    const drawMark = (mark, { status, stale }, side) => {
      const title = `${titles[side]}: ${WORDS[status]}`;
      set(mark, { text: MARKS[status], title, "aria-label": title });
      set(mark, { "data-status": status, class: Boolean(stale) && "cv-stale" });
    };
    const drawVerdict = (verdict, axiom) => {
      set(verdict, { "aria-pressed": `${axiom === open}` });
      join(verdict.children[1], axiom.readings, byPlace, () => html("b"), drawMark);
    };
    join(row, axioms, (axiom) => axiom.key, createVerdict, drawVerdict);

    set(statement, { text: describeAxiom(open) });
    set(scope, { text: remark });
    const createDetail = () => html("div", {}, html("b"), " ", html("span"));
    join(details, open.readings, byPlace, createDetail, (detail, { status, gap, text, stale }) => {
      set(detail, { "data-status": status, "data-gap": gap ?? false, title: text });
      set(detail, { class: Boolean(stale) && "cv-stale" });
      set(detail.children[0], { text: `${MARKS[status]} ${WORDS[status]}` });
      set(detail.children[1], { text });
    });
  }
  return { node, draw };
}

/** @param {Axiom} axiom */
function describeAxiom({ key, number, name, statement, isPromised }) {
  const text = `Axiom ${number}, ${name.toLowerCase()}: ${statement}`;
  if (!isPromised) return `${text} (gᵣ does not promise this.)`;
  return key === "locality" ? `${text} “Far” begins at the dashed ring.` : text;
}

/** Some verdicts would differ at another point, and the reader must know that. @param {Axiom[]} axioms */
export function describeScope(axioms, tested) {
  const numbers = axioms.filter((axiom) => axiom.testsSelection).map((axiom) => `${axiom.number}`);
  if (numbers.length === 0) return "";
  const which = axioms.length > 1 ? `${numbers.join(", ")}: tested` : "Tested";
  return `${which} around the selected point, ${shorten(tested, 12)}.`;
}
