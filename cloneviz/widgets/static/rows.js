// Which bars a pane lists. Families fold, largest first, until the list fits.

/** @import { Cell, DrawnScene, Pane, Row } from "./protocol" */
import { shortenApart } from "./basics.js";
import { tallyOf } from "./votes.js";

/**
 * A folded family shows its total, and those of its members that are selected or `marked`. `wishes`
 * has the families that the reader opened or folded.
 * @param {DrawnScene} scene @param {Pane} pane @param {number} room
 * @param {Map<number, boolean>} wishes @param {number[]} marked @returns {Row[]}
 */
export function barRows(scene, pane, room, wishes, marked = []) {
  const [weights, n] = [pane.weights, scene.points.length];
  if (!weights) return [];
  const names = shortenApart(
    scene.points.map(({ label }) => label),
    22,
  );
  /** @type {Map<number, Row[]>} */
  const families = new Map();
  for (const { id, label, colour, family, index } of scene.points) {
    const row = {
      key: id,
      label,
      name: names[index],
      colour,
      value: weights[index],
      was: pane.was?.[id],
      uniform: 1 / n,
      estimate: pane.estimates?.[index],
      selected: marked.length ? marked.includes(id) : id === scene.selected,
    };
    if (!families.has(family)) families.set(family, []);
    families.get(family)?.push(row);
  }
  const folded = new Set([...wishes.keys()].filter((family) => !wishes.get(family)));
  const list = () =>
    [...families].flatMap(
      /** @returns {Row[]} */ ([family, members]) => {
        if (members.length === 1) return members;
        // If the clones are new, it is the total that compares with what there was.
        const isGrown = members.some(({ was }) => was === undefined);
        const isOpen = !folded.has(family);
        const listed = members.filter((row) => isOpen || row.selected);
        return [
          { ...total(family, members), isOpen },
          ...listed.map((row) => ({
            ...row,
            was: isGrown ? undefined : row.was,
            kind: "cv-member",
          })),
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
  const sum = (name) => members.reduce((soFar, row) => soFar + (row[name] ?? 0), 0);
  return {
    key: `family ${family}`,
    label: `${members[0].label}'s family of ${members.length}`,
    name: `${members[0].name}'s family of ${members.length}`,
    colour: members[0].colour,
    value: sum("value"),
    was: members.some(({ was }) => was !== undefined) ? sum("was") : undefined,
    uniform: sum("uniform"),
    kind: "cv-total",
  };
}

/**
 * Cuts the selected point's bar into what its cells give. A cell that is lit also lights its gift
 * in the bars of its other members.
 * @param {Row[]} rows @param {Cell[]} cells @param {number} weight The selected point's.
 * @param {Cell} [lit] @returns {Row[]}
 */
export function withPieces(rows, cells, weight, lit) {
  if (cells.length === 0) return rows;
  const weightOfVote = weight / tallyOf(cells);
  /** @param {Cell} cell */
  const piece = (cell) => ({
    value: tallyOf([cell]) * weightOfVote,
    depth: cell.depth,
    isLit: cell === lit,
  });
  return rows.map((row) => {
    if (row.key === cells[0].point.id) return { ...row, pieces: cells.map(piece), isBuilt: true };
    const getsGift = lit?.members?.some(({ id }) => id === row.key);
    return lit && getsGift ? { ...row, pieces: [piece(lit)] } : row;
  });
}
