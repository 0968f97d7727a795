// The axioms on screen: the work of judging them, and a row of buttons that opens one at a time.

/** @import { Axiom, Figure, Rule, Verdict } from "../protocol" */
/** @import { SceneStore } from "../scene_store.js" */
/** @import { Shell } from "../shell.js" */
import { whyNoAnswer } from "../answers.js";
import { same } from "../basics.js";
import { byPlace, div, html, join, set, show } from "../dom.js";
import { about, settingsOf } from "../rules/catalogue.js";
import { Task } from "../tasks.js";
import { Bench } from "./bench.js";
import { verdictOn } from "./judge.js";

const MARKS = { broken: "✗", holds: "✓", idle: "–" };
const WORDS = { broken: "broken.", holds: "holds here.", idle: "untested." };

/** @param {Verdict} verdict */
export const headline = ({ status }) => `${MARKS[status]} ${WORDS[status]}`;

export class AxiomPanel {
  /** The key of the axiom that was last open. It is judged first. */
  openKey = "";
  row = div("cv-verdicts");
  statement = html("b");
  hint = html("span");

  /** @param {Shell<SceneStore>} shell */
  constructor(shell) {
    this.shell = shell;
    /** For each rule, by axiom. @type {Task<Record<string, Verdict & {inputs: {rule: Rule}}>>[]} */
    this.tasks = [0, 1].map(() => new Task(shell.store, () => shell.draw()));
    shell.cleanups.push(...this.tasks.map((task) => () => task.stop()));
    const redraw = () => shell.store.setup.waitsFor && shell.draw();
    window.addEventListener("cv-guess", redraw);
    shell.cleanups.push(() => window.removeEventListener("cv-guess", redraw));
    this.node = div("cv-axioms", this.row, div("cv-statement", this.statement, this.hint));
  }

  /** Shows the verdicts so far, and sees to the rest. Returns the open axiom. @param {Figure} figure */
  draw({ scene, axiom: chosen }) {
    const { setup } = this.shell.store;
    const isWaiting = setup.waitsFor && document.querySelector(`[data-asks="${setup.waitsFor}"]`);
    const listed = scene.axioms && !isWaiting ? (setup.axioms ?? []) : [];
    for (const [side, task] of this.tasks.entries()) {
      if (listed.length && scene.rules[side]) this.judge(scene, side, chosen || this.openKey);
      else task.stop();
    }
    const axioms = listed.map((axiom) => ({
      ...axiom,
      verdicts: scene.rules.map((rule, side) => this.verdictFor(axiom.key, rule, side)),
    }));
    const isBroken = (x) => x.isPromised && x.verdicts.some(({ status }) => status === "broken");
    const open = axioms.find(({ key }) => key === chosen) ?? axioms.find(isBroken) ?? axioms.at(0);

    show(this.node, open || (scene.axioms && isWaiting));
    show(this.row, axioms.length > 1);
    set(this.node, { "data-stale": `${this.tasks.some((task) => !task.isFinished)}` });
    if (!open) {
      set(this.statement, { text: "The verdict appears once you have made your guess." });
      return undefined;
    }
    this.openKey = open.key;
    const drawMark = (mark, { status, isStale }, side) => {
      const title = `${about(setup, scene.rules[side]).title}: ${WORDS[status]}`;
      set(mark, { text: MARKS[status], title, "aria-label": title });
      set(mark, { "data-status": status, class: Boolean(isStale) && "cv-stale" });
    };
    const drawButton = (button, axiom) => {
      set(button, { "aria-pressed": `${axiom === open}` });
      join(button.children[1], axiom.verdicts, byPlace, () => html("b"), drawMark);
    };
    join(
      this.row,
      axioms,
      ({ key }) => key,
      (axiom) => this.createButton(axiom),
      drawButton,
    );
    set(this.statement, { text: describeAxiom(open) });
    const hasCurve = open.verdicts.some(({ curve }) => curve);
    const hint = "Move along a curve.";
    set(this.hint, { text: hasCurve ? hint : "" });
    return open;
  }

  judge(scene, side, first) {
    const [{ setup }, task, rule] = [this.shell.store, this.tasks[side], scene.rules[side]];
    const keys = (setup.axioms ?? []).map(({ key }) => key);
    const inputs = { rule, settings: settingsOf(scene), points: scene.points, of: scene.selected };
    task.want(inputs, async (weighAll, publish) => {
      const bench = new Bench(scene, about(setup, rule), weighAll);
      for (const key of keys.sort((a, b) => +(b === first) - +(a === first))) {
        const verdict = await verdictOn(bench, key);
        publish({ ...task.result, [key]: { ...verdict, inputs } });
      }
    });
  }

  /** A verdict on an older scene stands in while a new one can be expected. @returns {Verdict} */
  verdictFor(key, rule, side) {
    const [{ store }, task] = [this.shell, this.tasks[side]];
    const verdict = task.result?.[key];
    if (verdict?.inputs === task.inputs && verdict) return verdict;
    const text =
      task.problem || (task.isWithPython && whyNoAnswer(store, "A verdict on this scene needs"));
    if (text) return { status: "idle", text, ids: [] };
    if (verdict && same(verdict.inputs.rule, rule)) return { ...verdict, isStale: true };
    return { status: "idle", text: "Measuring…", ids: [], isStale: true };
  }

  /** @param {Axiom} axiom */
  createButton({ key, number, name, statement: title, isPromised }) {
    const label = html("span", { class: "cv-axiom-name" }, name + (isPromised ? "" : "*"));
    const attributes = {
      type: "button",
      title,
      "data-axiom": key,
      class: !isPromised && "cv-optional",
    };
    const button = html(
      "button",
      attributes,
      `${number} `,
      label,
      html("span", { class: "cv-marks" }),
    );
    button.addEventListener("click", () => this.shell.act((figure) => ({ ...figure, axiom: key })));
    return button;
  }
}

/** @param {Axiom} axiom */
function describeAxiom({ key, number, name, statement, isPromised }) {
  const text = `Axiom ${number}, ${name.toLowerCase()}: ${statement}`;
  if (!isPromised) return `${text} (gᵣ does not promise this.)`;
  return key === "locality" ? `${text} “Far” begins at the dashed ring.` : text;
}
