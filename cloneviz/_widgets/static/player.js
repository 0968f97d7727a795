// A ready scene's play button, slider and caption.

/** @import { ShownScene } from "./protocol" */
/** @import { Controls } from "./controls.js" */
import { uniqueName } from "./basics.js";
import { button } from "./controls.js";
import { div, html, set, show } from "./dom.js";

const STEP_MS = 140;

/** @param {Controls<ShownScene>} controls */
export function player(controls) {
  const { shell } = controls;
  let gesture = ""; // Of the run that is playing, if one is.
  const go = (step) => shell.act({ do: "go_to_step", step, gesture }, play);
  const play = button("▶", "Play", () => {
    gesture = gesture ? "" : uniqueName();
    const { ready } = shell.state;
    if (gesture && ready) go(ready.step < ready.steps ? ready.step + 1 : 0);
    else shell.draw();
  });
  const timer = setInterval(() => {
    const { ready } = shell.state;
    if (gesture && ready && !shell.awaits(play)) go(ready.step + 1);
  }, STEP_MS);
  shell.cleanups.push(() => clearInterval(timer));

  const slider = controls.slider(
    "Position in the ready scene",
    ({ ready }) => ({ min: 0, max: ready?.steps ?? 1, step: 1, value: ready?.step ?? 0 }),
    (step) => ({ do: "go_to_step", step }),
  );
  const [name, reading, caption] = [html("span"), html("b"), html("span")];
  const control = html("label", { class: "cv-labelled" }, name, slider);
  const node = div("cv-player", play, control, div("cv-caption", reading, caption));
  shell.onDraw(({ ready }) => {
    show(node, ready);
    // An edit, which the next step would wipe out, stops the run. Looking around does not.
    const isEdited = shell.link.unanswered.some(
      ({ command, cause }) =>
        cause !== play && !["audit", "open_axiom", "select"].includes(command.do),
    );
    if (!ready || isEdited || (ready.step === ready.steps && !shell.awaits(play))) gesture = "";
    set(play, {
      text: gesture ? "❚❚" : "▶",
      "aria-label": gesture ? "Pause" : "Play",
      title: false,
    });
    if (!ready) return;
    set(name, { text: ready.slider });
    set(reading, { text: `${ready.title}: ${ready.reading || "edited by hand"}` });
    set(caption, { text: ready.caption, title: ready.caption });
  });
  return node;
}
