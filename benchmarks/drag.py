"""The Explorer's speed against an empty widget's round trip, in real JupyterLab.

A drag step runs from the pointer event until the page has the new weights and has laid out their
bars. It is timed with the kernel running, and with the kernel's process stopped. A step "and its
curve" lasts until the axiom's experiment has been run again and drawn.
"""

import sys
from collections import defaultdict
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
# With r = 1, three in four pairs of the crowd's discs overlap, and one in four pairs of the others.
SCATTER = "__import__('numpy').random.default_rng(0).uniform(0, 1, ({}, 2)) * {}"
CROWD, THIRTY, TEN = (SCATTER.format(*x) for x in [(100, (3, 2.5)), (30, (7, 5)), (10, (7, 5))])
TIME_ROUND_TRIPS = """async () => {
    const times = [];
    for (let k = 0; k < 40; k++) {
        const start = performance.now();
        await roundTrip();
        times.push(performance.now() - start);
        await new Promise(requestAnimationFrame);
    }
    return times;
}"""
TIME_STEPS = """async (root, [x, y, awaitsCurve]) => {
    const [stage, bar] = [root.querySelector(".cv-stage svg"), root.querySelector(".cv-row")];
    const times = [];
    for (let k = 0; k < 40; k++) {
        const at = {clientX: x + 40 * Math.cos(k / 3), clientY: y + 40 * Math.sin(k / 3)};
        const [before, start] = [bar.dataset.weight, performance.now()];
        stage.dispatchEvent(new PointerEvent("pointermove", {...at, pointerId: 1}));
        bar.getBoundingClientRect();  // This makes the browser lay out the page now.
        if (awaitsCurve) {
            await new Promise((done) => {
                const watcher = new MutationObserver(() => {
                    if (!root.querySelector(".cv-details[data-old]")) done(watcher.disconnect());
                });
                watcher.observe(root, {subtree: true, attributeFilter: ["data-old"]});
            });
            bar.getBoundingClientRect();
        }
        times.push(performance.now() - start);
        if (bar.dataset.weight === before) throw new Error(`Step ${k} gave no new weight.`);
        await new Promise(requestAnimationFrame);
    }
    return times;
}"""
TIME_COARSE_MAP = """async (root) => {
    const buttons = [...root.querySelectorAll("button")];
    const press = (name) => buttons.find(x => x.textContent === name).click();
    const times = [];
    for (let k = 0; k < 10; k++) {
        press("Depth");
        await new Promise((done) => setTimeout(done, 200));
        const start = performance.now();
        press("Landscape");
        while (!root.querySelector(".cv-band")) await new Promise(requestAnimationFrame);
        root.getBoundingClientRect();
        times.push(performance.now() - start);
    }
    return times;
}"""
# Selecting another point starts a new map, which is then refined all through the drag.
REFINING = "30 points, while a landscape is refined"
FIGURES = {
    "100 points": CROWD,
    "100 points, axioms on": f"{CROWD}, axioms=True",
    "100 diamonds": f"{CROWD}, norm=1",
    "100 points, beside Voronoi": f"{CROWD}, rules=['g_r', 'voronoi']",
    "30 points, votes": f"{THIRTY}, show='votes'",
    "30 points, Axiom 3": f"{THIRTY}, axioms='clone_fairness'",
    "30 points, Axiom 3 and its curve": f"{THIRTY}, axioms='clone_fairness'",
    "30 points, Axiom 4 and its curve": f"{THIRTY}, axioms='continuity'",
    REFINING: f"{THIRTY}, show='landscape'",
}


def time_steps(frame, name):
    if name == REFINING:
        frame.locator(".cv-selected").press("]")
    mouse, at = frame.page.mouse, browser.centre(frame, "A")
    mouse.move(*at)
    mouse.down()
    times = frame.locator(".cv-root").evaluate(TIME_STEPS, [*at, name.endswith("curve")])
    mouse.move(*at)
    mouse.up()
    return times


def time_figures(lab, names, round_trips, steps):
    page = lab.open(EMPTY, *(f"cv.Explorer({FIGURES[name]})" for name in names))
    for _ in range(3):  # In turns, so that a busy spell slows them all alike.
        for k, name in enumerate(names):
            frame = browser.widget(page, k)
            browser.settle(frame)
            round_trips += page.evaluate(TIME_ROUND_TRIPS)
            steps[name, "running"] += time_steps(frame, name)
            browser.settle(frame)
            with browser.stopped_kernel(page):
                steps[name, "stopped"] += time_steps(frame, name)
            browser.settle(frame)
    lab.close(page)


if __name__ == "__main__":
    round_trips, steps = [], defaultdict(list)
    with browser.scratch_lab() as lab:
        for size in ("100", "30"):
            time_figures(lab, [x for x in FIGURES if x.startswith(size)], round_trips, steps)
        frame = browser.widget(lab.open(f"cv.Explorer({TEN})"))
        steps["10 points, a coarse landscape", "running"] = frame.evaluate(TIME_COARSE_MAP)
    print(f"An empty round trip takes a median of {np.median(round_trips):.1f} ms.")
    show(
        {
            "figure": name,
            "kernel": kernel,
            "median ms": np.median(ms),
            "ratio": np.median(ms) / np.median(round_trips),
            "ratio of means": np.mean(ms) / np.mean(round_trips),
        }
        for (name, kernel), ms in steps.items()
    )
