// Why one model moved, and how its rank depends on the radius.

/** @import { ShownTable } from "./protocol" */
/** @import { Commands } from "./commands.js" */
/** @import { Controls } from "../../../widgets/static/controls.js" */
import { labelled } from "../../../widgets/static/controls.js";
import { div, html, set } from "../../../widgets/static/dom.js";

/** @param {Controls<Commands>} controls */
export function whyTab(controls) {
  const model = controls.choice(
    "Model to explain",
    ({ models, why, attack }) => ({
      options: models.map(([name]) => [name, name]),
      value: (why ?? attack).model,
    }),
    (name) => ({ do: "select_model", model: name }),
  );
  const [story, worth, radii] = [html("p"), html("p"), div("cv-radii")];
  const parts = html("div", { class: "cv-parts", tabindex: 0 });
  const hint = `A task's part is its change of weight times the model's lead over the field there.
    Skipping a hard task counts as a lead.`;
  const node = div(
    "cv-ranking-tab",
    div("cv-attack", labelled("Model", model), story, radii, worth),
    html("section", {}, html("b", {}, "What moved its score"), parts, div("cv-hint", hint)),
  );
  /** @param {ShownTable} state */
  function draw({ why }) {
    if (!why) return;
    set(story, { text: why.story });
    set(worth, { text: why.worth });
    const cells = (name, k) => [
      html("b", {}, name),
      ...why.radii.map((x) => html("span", {}, x[k])),
    ];
    radii.replaceChildren(...(why.radii.length ? [...cells("r", 0), ...cells("rank", 1)] : []));
    const longest = Math.max(...why.parts.map(({ change }) => Math.abs(change)), 1e-300);
    const sides = why.isLowerBetter ? ["← helps", "hurts →"] : ["← hurts", "helps →"];
    parts.replaceChildren(
      html("span"),
      div("cv-sides", ...sides.map((text) => html("span", {}, text))),
      html("span"),
      ...why.parts.flatMap(({ name, text, change }) => {
        // A bar points the way that the score moves, and its colour says whether that helps.
        const length = (50 * Math.abs(change)) / longest;
        const helps = why.isLowerBetter ? change < 0 : change > 0;
        const style = `width:${length}%;margin-left:${change > 0 ? 50 : 50 - length}%`;
        const bar = html("div", {}, html("i", { class: helps ? "cv-up" : "cv-down", style }));
        return [html("span", { title: name }, name), bar, html("small", {}, text)];
      }),
    );
  }
  return { node, draw };
}
