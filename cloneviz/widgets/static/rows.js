// Which bars a pane lists. Families fold, largest first, until the list fits.

/** @import { DrawnScene, Pane, Row } from "./protocol" */

/**
 * A folded family shows its total and its selected member. `wishes` has the families that the
 * reader opened or folded.
 * @param {DrawnScene} scene @param {Pane} pane @param {number} room
 * @param {Map<number, boolean>} wishes @returns {Row[]}
 */
export function barRows(scene, pane, room, wishes) {
  const [weights, n] = [pane.weights, scene.points.length];
  if (!weights) return [];
  /** @type {Map<number, Row[]>} */
  const families = new Map();
  for (const { id, label, colour, family, index } of scene.points) {
    // Python's last answer has no weight for a point that has been added since.
    const [value, estimate] = [weights[index] ?? Number.NaN, pane.estimates?.[index]];
    const selected = id === scene.selected;
    const row = { key: id, label, colour, value, letters: 22, uniform: 1 / n, estimate, selected };
    families.set(family, [...(families.get(family) ?? []), row]);
  }
  const folded = new Set([...wishes.keys()].filter((family) => !wishes.get(family)));
  const list = () =>
    [...families].flatMap(
      /** @returns {Row[]} */ ([family, members]) => {
        const remark = pane.before ? `was ${pane.before[family].toFixed(3)}` : "";
        if (members.length === 1) return [{ ...members[0], remark }];
        const isOpen = !folded.has(family);
        const listed = members.filter((row) => isOpen || row.selected);
        return [
          { ...total(family, members), remark, isOpen },
          ...listed.map((row) => ({ ...row, kind: "cv-member" })),
        ];
      },
    );
  const foldable = [...families].filter(([k, members]) => members.length > 2 && !wishes.has(k));
  for (const [family] of foldable.sort((a, b) => b[1].length - a[1].length)) {
    if (list().length <= room) break;
    folded.add(family);
  }
  return list();
}

/** @param {Row[]} members @returns {Row} */
function total(family, members) {
  const sum = (name) => members.reduce((soFar, row) => soFar + row[name], 0);
  return {
    key: `family ${family}`,
    label: `${members[0].label}'s family of ${members.length}`,
    colour: members[0].colour,
    value: sum("value"),
    uniform: sum("uniform"),
    kind: "cv-total",
  };
}
