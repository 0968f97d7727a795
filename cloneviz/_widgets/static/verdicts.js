// A row of verdicts that opens one axiom at a time, and the timing of their measurements.

/** @import { Axiom, ShownScene } from "./protocol" */
/** @import { Shell } from "./shell.js" */
import { byPlace, div, html, join, set, show } from "./dom.js";

const MARKS = { broken: "✗", holds: "✓", idle: "–" };
const WORDS = { broken: "broken.", holds: "holds.", idle: "untested." };
const REST_MS = 120;
const PATIENCE_SECONDS = 0.06;

/** The axiom that the reader opened; else the first that is broken. @param {Shell<ShownScene>} shell */
export function openAxiom({ state, link }) {
  const asked = link.unanswered.findLast(({ command }) => command.do === "open_axiom")?.command;
  const [key, axioms] = [
    asked?.do === "open_axiom" ? asked.key : state.openAxiom,
    state.axioms ?? [],
  ];
  const isBroken = (axiom) => axiom.isPromised && axiom.readings.some((r) => r.status === "broken");
  return axioms.find((axiom) => axiom.key === key) ?? axioms.find(isBroken) ?? axioms.at(0);
}

/** The number of the open axiom, under the id of each point that breaks it. @param {Axiom} [axiom] */
export function offences(axiom, side = 0) {
  return new Map(axiom?.readings[side].ids.map((id) => [id, [axiom.number]]));
}

/** @param {Shell<ShownScene>} shell */
export function verdicts(shell) {
  const [row, statement, details] = [div("cv-verdicts"), div("cv-statement"), div("cv-details")];
  const node = div("cv-axioms", row, statement, details);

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
    verdict.addEventListener("click", () => shell.act({ do: "open_axiom", key }, verdict));
    return verdict;
  }

  shell.onDraw(({ axioms = [], panes, quickest }) => {
    const open = openAxiom(shell);
    show(node, open);
    set(node, { "data-stale": `${quickest != null}` });
    if (!open) return;
    show(row, axioms.length > 1);
    join(
      row,
      axioms,
      (axiom) => axiom.key,
      createVerdict,
      (verdict, axiom) => {
        set(verdict, { "aria-pressed": `${axiom === open}` });
        join(
          verdict.children[1],
          axiom.readings,
          byPlace,
          () => html("b"),
          (mark, { status, stale }, side) => {
            const title = `${panes[side].title}: ${WORDS[status]}`;
            set(mark, {
              text: MARKS[status],
              title,
              "aria-label": title,
              "data-status": status,
              class: stale && "cv-stale",
            });
          },
        );
      },
    );
    const aside = !open.isPromised
      ? " (gᵣ does not promise this.)"
      : open.key === "locality"
        ? " “Far” begins at the dashed ring."
        : "";
    set(statement, {
      text: `Axiom ${open.number}, ${open.name.toLowerCase()}: ${open.statement}${aside}`,
    });
    const createDetail = () => html("div", {}, html("b"), " ", html("span"));
    join(details, open.readings, byPlace, createDetail, (detail, { status, gap, text, stale }) => {
      set(detail, {
        "data-status": status,
        "data-gap": gap ?? false,
        class: stale && "cv-stale",
        title: text,
      });
      set(detail.children[0], { text: `${MARKS[status]} ${WORDS[status]}` });
      set(detail.children[1], { text });
    });
  });
  return node;
}

/**
 * Measures when the pointer rests. While it moves, that takes at most a twentieth of the time.
 * Returns what to call when a drag ends.
 * @param {Shell<ShownScene>} shell @param {() => boolean} isDragging
 */
export function keepMeasuring(shell, isDragging) {
  let [timer, movedAt, nextAudit] = [0, 0, 0];
  /** @param {import("./link.js").Sent | null} answered */
  function schedule(answered) {
    const [now, wasAudit] = [performance.now(), answered?.command.do === "audit"];
    if (answered && wasAudit) nextAudit = now + 20 * (now - answered.sentAt);
    else movedAt = now;
    clearTimeout(timer);
    // A slow reading would stall the drag, so it waits until the point is let go.
    const patience = isDragging() ? PATIENCE_SECONDS : undefined;
    const { quickest } = shell.state;
    if (quickest == null || quickest > (patience ?? Infinity)) return;
    const ask = (seconds) => shell.link.send({ command: { do: "audit", seconds, patience } });
    if (isDragging() && !wasAudit && now > nextAudit) {
      nextAudit = Infinity;
      ask(0.004);
    } else {
      const wait = isDragging() ? movedAt + REST_MS - now : 0;
      timer = setTimeout(() => shell.link.unanswered.length || ask(0.03), wait);
    }
  }
  shell.listeners.push(schedule);
  shell.cleanups.push(() => clearTimeout(timer));
  schedule(null);
  return () => schedule(null);
}
