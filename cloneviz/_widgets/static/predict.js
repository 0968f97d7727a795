// The kernel's scene with the commands that it has not yet answered laid over it. So a handle
// follows the pointer at once, and what is highlighted is what the next command will name.

/** @import { Command, Scene, ScenePoint } from "./protocol" */

/**
 * @template {Omit<Scene, "points"> & {points: ScenePoint[]}} S
 * @param {S} scene @param {Command[]} commands @returns {S}
 */
export function predicted(scene, commands) {
  const now = { ...scene };
  for (const command of commands) Object.assign(now, changes(now, command));
  return now;
}

/** @param {Scene} scene @param {Command} command @returns {Partial<Scene>} */
function changes({ points, box }, command) {
  if (command.do === "set_r")
    return typeof command.r === "number" && command.r > 0 ? { r: command.r } : {};
  if (command.do === "set_box") {
    return { box: box?.map((corner, k) => [...command.box[k], ...corner.slice(2)]) ?? null };
  }
  if (!("id" in command) || !points.some((p) => p.id === command.id)) return {};
  const selected = command.id;
  if (command.do === "delete") {
    const rest = points.filter((p) => p.id !== selected);
    return rest.length ? { points: rest, selected: rest[rest.length - 1].id } : {};
  }
  if (command.do !== "move") return { selected };
  const moved = (p) => (p.id === selected ? { ...p, at: [...command.to, ...p.at.slice(2)] } : p);
  return { selected, points: points.map(moved) };
}
