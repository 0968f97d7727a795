// An Explorer that says when its scene meets an exercise's demands. They come from goals.py.

/** @import { Model } from "./protocol" */
import { html, set } from "../../widgets/static/dom.js";
import { placesOf } from "../../widgets/static/rules/catalogue.js";
import { weigh } from "../../widgets/static/rules/weigh.js";
import { renderScene } from "../../widgets/static/scene.js";
import { SceneStore } from "../../widgets/static/scene_store.js";
import { storeOf } from "../../widgets/static/store.js";

/** @type {Record<string, (places: number[][], weights: (places: number[][]) => number[]) => number>} */
export const MEASURES = {
  count: (places) => places.length,
  closest: (places) =>
    Math.min(
      ...places.flatMap((a, k) =>
        places.slice(0, k).map((b) => Math.hypot(a[0] - b[0], a[1] - b[1])),
      ),
    ),
  heaviest: (places, weights) => Math.max(...weights(places)),
  lightest: (places, weights) => Math.min(...weights(places)),
  gap: (places, weights) => Math.max(...weights(places)) - Math.min(...weights(places)),
  gain: (places, weights) => 2 * weights([...places, places[0]])[0] - weights(places)[0],
};

/** The hint for the first demand that the scene does not meet, if there is one. @param {SceneStore} store */
function shortfall({ state: { scene }, setup: { demands = [] } }) {
  const weights = (places) => weigh(scene.rules[0], scene, places).weights ?? [];
  for (const [measure, hint, low, high] of demands) {
    const value = MEASURES[measure](placesOf(scene), weights);
    if (!(low <= value && value <= high)) return hint.replace("{}", `${+value.toFixed(3)}`);
  }
  return "";
}

/** @param {{model: Model, el: HTMLElement}} host */
export function render(host) {
  const stop = renderScene(host);
  const store = storeOf(host.model, SceneStore);
  const outcome = html("div", { class: "cv-outcome", role: "status" });
  function judge() {
    const hint = shortfall(store);
    const text = hint ? `Not yet. ${hint}` : "✓ You have reached the goal.";
    set(outcome, { text, "data-right": !hint && "true" });
  }
  store.listeners.add(judge);
  judge();
  host.el.querySelector(".cv-root")?.classList.add("cv-goal");
  host.el.querySelector(".cv-top")?.append(outcome);
  return stop;
}
