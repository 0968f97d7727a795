"""A drag step with 30 points against the round trip of an empty widget, in real JupyterLab.

A step runs from the pointer event until the page holds the new weights and has laid them out.
"""

import sys
from pathlib import Path

import numpy as np
from common import show

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "browser"))
import lab as browser

EMPTY = '''
import anywidget, traitlets
class Empty(anywidget.AnyWidget):
    _esm = """export default { render({model, el}) {
        window.roundTrip = () => new Promise((done, fail) => {
            setTimeout(() => fail(new Error("The empty widget got no answer.")), 10000);
            const finish = () => {
                model.off("change:n", finish);
                el.textContent = model.get("n");
                done();
            };
            model.on("change:n", finish);
            model.send({});
        });
    }}"""
    n = traitlets.Int().tag(sync=True)
empty = Empty()
empty.on_msg(lambda *_: setattr(empty, "n", empty.n + 1))
empty
'''
POINTS = "__import__('numpy').random.default_rng(0).uniform(0, 1, (30, 2)) * (7, 4)"
MEASURE = """async (root, [x, y, isEmpty]) => {
    const stage = root.querySelector(".cv-stage svg"), times = [];
    const step = (k) => new Promise((done, fail) => {
        setTimeout(() => fail(new Error(`Step ${k} got no answer.`)), 10000);
        const watcher = new MutationObserver(() => {
            if (root.ariaBusy === "false") { watcher.disconnect(); done(); }
        });
        watcher.observe(root, {attributeFilter: ["aria-busy"]});
        const at = {clientX: x + 40 * Math.cos(k / 3), clientY: y + 40 * Math.sin(k / 3)};
        stage.dispatchEvent(new PointerEvent("pointermove", {...at, pointerId: 1}));
    });
    for (let k = 0; k < 40; k++) {
        const start = performance.now();
        await (isEmpty ? roundTrip() : step(k));
        root.offsetHeight;
        times.push(performance.now() - start);
        await new Promise(requestAnimationFrame);
    }
    return times;
}"""

if __name__ == "__main__":
    with browser.scratch_lab() as lab:
        cells = [f"cv.Explorer({POINTS}, axioms={axioms})" for axioms in (False, True)]
        page = lab.open(EMPTY, *cells, size=(1366, 2200))
        times = {"empty widget": [], "drag": [], "drag, axioms on": []}
        for _ in range(5):  # In turns, so that a busy spell slows all three.
            for k, name in enumerate(["drag", "drag, axioms on"]):
                frame = browser.widget(page, k)
                browser.settle(frame)
                root, at = frame.locator(".cv-root"), browser.centre(frame, "A")
                times["empty widget"] += root.evaluate(MEASURE, [*at, True])
                page.mouse.move(*at)
                page.mouse.down()
                times[name] += root.evaluate(MEASURE, [*at, False])
                page.mouse.move(*at)
                page.mouse.up()
                browser.settle(frame)
    base = times["empty widget"]
    show(
        {
            "step": name,
            "median ms": np.median(ms),
            "ratio": np.median(ms) / np.median(base),
            "ratio of means": np.mean(ms) / np.mean(base),
        }
        for name, ms in times.items()
    )
