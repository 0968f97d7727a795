"""The widgets' Python side. What the page does is tested in browser/."""

import gc
import json
import re
import weakref
from pathlib import Path

import comm
import ipywidgets
import numpy as np
import pytest
import traitlets
from helpers import DATA, PretendPage, close
from make_page_scenes import CASES, FILE, record
from matplotlib.text import Text

import cloneviz as cv
from cloneviz.plotting import colour
from cloneviz.rules.catalogue import BUILT_IN
from cloneviz.scenes.stories import READY_SCENES, STEPS
from cloneviz.widgets.darts import darts_of, estimate_from


def test_code_drives_the_explorer():
    explorer = cv.Explorer({"x": (0, 0), "y": (5, 0)}, r=2)
    explorer.move("y", (50, 0))
    assert explorer.add_clone(0, offset=(1, 0)) == "x2"
    assert explorer.points == {"x": (0, 0), "y": (50, 0), "x2": (1, 0)}
    assert list(explorer.weights) == list(cv.g_r(explorer.points, 2))
    assert explorer.scene.view[1][0] > 50
    explorer.scene.save("scene.json")
    assert cv.Explorer(cv.Scene.load("scene.json")).scene == explorer.scene


def test_a_refused_edit_loses_nothing():
    explorer = cv.Explorer([(0, 0)], box=[(-1, -1), (1, 1)])
    scene = explorer.scene
    for point, to in [("A", (2, 0)), ("A", (np.nan, 0)), ("A", (0, 0, 0)), ("Z", (0, 0))]:
        with pytest.raises(ValueError):
            explorer.move(point, to)
    assert "outside the box" in PretendPage(explorer).move(0, [2, 0])
    with pytest.raises(TypeError, match="must be a Scene"):
        explorer.scene = [(0, 0)]
    assert explorer.scene == scene


@pytest.mark.slow
def test_python_gives_the_weights_that_the_page_is_held_to():
    cases, *scenes = json.loads(FILE.read_text())
    assert cases == CASES
    for scene in scenes:
        found = record(scene["name"], scene["points"], scene["r"])
        for case, weights in scene["weights"].items():
            accuracy = CASES[case].get("within", 1e-10) / 100
            assert found["weights"][case] == pytest.approx(weights, abs=accuracy)
        close(found.get("darts", []), scene.get("darts", []))


def test_observers_hear_of_every_change_and_find_the_widget_up_to_date():
    explorer, heard = cv.Explorer([0, 5]), []

    def listen(change):
        assert (change.name, change.owner, change.new) == ("scene", explorer, explorer.scene)
        heard.append((change.old.points["B"], change.new.points["B"], len(explorer.weights)))

    explorer.observe(listen, "scene")
    page = PretendPage(explorer)
    assert not page.move(1, [4])
    assert not page.show(axiom="symmetry")  # The scene stays as it is.
    explorer.move("B", 3)
    explorer.scene = cv.Scene([0, 2, 9])
    explorer.unobserve(listen, "scene")
    explorer.move("B", 1)
    assert heard == [((5,), (4,), 2), ((4,), (3,), 2), ((3,), (2,), 3)]


def test_two_explorers_can_be_linked():
    first, second = cv.Explorer([0, 5]), cv.Explorer()
    traitlets.link((first, "scene"), (second, "scene"))
    assert not PretendPage(second).move(1, [4])
    assert first.points == second.points == {"A": (0,), "B": (4,)}


def test_code_wins_over_an_edit_that_was_made_before_the_page_saw_it():
    explorer = cv.Explorer([0, 5])
    page = PretendPage(explorer)
    for x in (1, 2):  # The page does not wait for a receipt between these.
        page.move(0, [x], revision=0)
    assert explorer.points["A"] == (2,)
    seen = page.shown["revision"]
    explorer.scene = cv.Scene([7, 8])
    page.move(0, [3], revision=seen)
    assert (explorer.points["A"], page.shown["author"]) == ((7,), "python")
    page.move(0, [3])
    assert explorer.points["A"] == (3,)


def test_the_first_message_to_the_page_already_holds_the_figure(monkeypatch):
    opened, create = [], comm.create_comm
    monkeypatch.setattr(comm, "create_comm", lambda **x: opened.append(x) or create(**x))
    explorer = cv.Explorer([0, 5])
    shown = json.loads(opened[-1]["data"]["state"]["_shown"])
    assert (shown["model"], len(shown["state"]["scene"]["points"])) == (explorer.model_id, 2)


@pytest.mark.parametrize("points", [[0, 1, 1, 4], [(0, 0), (1, 0), (1, 0)], np.eye(3)])
@pytest.mark.parametrize("rule", BUILT_IN)
@pytest.mark.slow
def test_every_rule_in_every_dimension(rule, points):
    explorer = cv.Explorer(points, rules=rule, axioms=True)
    page, scene = PretendPage(explorer), explorer.scene
    assert not page.show()
    assert explorer.scene == scene
    assert sum(explorer.weights) == pytest.approx(1)
    needs_python = len(scene.points["A"]) == 3 and rule in ("g_r", "f_nu", "voronoi")
    assert (page.shown["answer"]["panes"][0] is not None) == needs_python


def test_a_students_rule_may_fail_without_stopping_the_drag():
    def mine(points):
        return [1.0] if points[0, 0] > 1 else cv.uniform(points)

    explorer = cv.Explorer([(0, 0), (1, 0)], rules=[mine, "g_r"])
    page = PretendPage(explorer)
    assert not page.move(0, [1.5, 0])
    first, second = page.shown["answer"]["panes"]
    assert "mine gave no weights" in first["problem"]
    assert second is None  # The page weighs by g_r.
    # A file names the rule; an Explorer that knows the function takes it up again.
    explorer.scene = cv.Scene.load(DATA / "scene-v1.json")
    assert page.shown["answer"]["panes"][1]["weights"] == [1 / 3] * 3
    stranger = PretendPage(cv.Explorer(cv.Scene.load(DATA / "scene-v1.json")))
    assert "holds no code" in stranger.shown["answer"]["panes"][1]["problem"]


def test_two_functions_of_one_name_are_kept_apart():
    explorer = cv.Explorer([0, 1], rules=[lambda p: [0.1, 0.9], lambda p: [0.7, 0.3]])
    page = PretendPage(explorer)
    assert not page.show({"rules": page.setup["ownRules"][::-1]})
    assert list(explorer.weights) == [0.7, 0.3]
    explorer.scene = explorer.scene.replace(rules=[lambda p: [0.2, 0.8], lambda p: [1, 0]])
    assert list(explorer.weights) == page.shown["answer"]["panes"][0]["weights"] == [0.2, 0.8]


def test_an_interrupted_rule_is_answered_for_and_the_scene_is_kept():
    def loops(points):
        if points[0, 0] > 1:
            raise KeyboardInterrupt
        return cv.uniform(points)

    explorer = cv.Explorer([0, 5], rules=loops)
    page = PretendPage(explorer)
    assert page.move(0, [2]) == "Python was interrupted."
    assert (explorer.points["A"], page.shown["answer"]) == ((2,), {})
    assert not page.move(0, [1])


@pytest.mark.parametrize("name", READY_SCENES)
def test_a_ready_scenes_frames_hold_for_any_r_and_norm(name):
    ready = PretendPage(cv.Explorer.ready(name)).setup["stories"][name]
    for norm, step in [(1, 0), (2, 17), (np.inf, STEPS)]:
        frame = ready["framesByNorm"].get(f"{norm}", ready["frames"])[step]
        places = np.array([at for *_, at in frame["points"]]) + 2 * np.array(frame["growth"] or 0)
        close(places, list(READY_SCENES[name].at(step / STEPS, 3, norm=norm).points.values()))


@pytest.mark.parametrize("name", READY_SCENES)
@pytest.mark.parametrize("rule", BUILT_IN)
def test_every_ready_scene_has_weights_under_every_rule(name, rule):
    assert sum(cv.Explorer(READY_SCENES[name].at(0.2, rules=rule)).weights) == pytest.approx(1)


def test_a_figure_shows_only_what_it_is_asked_to():
    page = PretendPage(cv.Explorer(axioms="locality", controls=["clone", "r"]))
    keys = [axiom["key"] for axiom in page.setup["axioms"]]
    assert (keys, page.setup["controls"]) == (["locality"], ["r", "clone"])
    for wrong in ({"axioms": "fairness"}, {"controls": ["slider"]}, {"show": "map"}):
        with pytest.raises(ValueError, match="must be one of"):
            cv.Explorer(**wrong)


def test_a_witness_opens_on_its_axiom():
    report = cv.check_axioms(lambda p: cv.cluster_average(p, 1), locality=2, box=[(0, 0), (8, 8)])
    page = PretendPage(cv.Explorer(report["locality"].witness))
    assert page.shown["state"]["axiom"] == "locality"
    with pytest.raises(TypeError, match="no violation was found"):
        cv.Explorer(report["positivity"].witness)


def test_a_figure_keeps_the_name_under_which_browsers_hold_its_scenes():
    figures = [cv.Explorer(), cv.Explorer([0, 1], norm=1, controls="r"), cv.Darts()]
    names = [PretendPage(figure).setup["name"].rpartition(" ")[0] for figure in figures]
    assert names == ["Explorer a0881b533412", "Explorer 3350a34c6676", "Darts a0881b533412"]


def test_figures_that_look_alike_have_names_of_their_own():
    assert len({PretendPage(cv.Explorer()).setup["name"] for _ in range(3)}) == 3


@pytest.mark.slow
@pytest.mark.parametrize("show", ["depth", "votes", "landscape"])
def test_a_saved_figure_is_small(show):
    cv.Explorer.ready("flood", show=show).save_html("figure.html")  # This story is the largest.
    assert Path("figure.html").stat().st_size < 400_000


def texts_of(figure):
    figure.draw_without_rendering()
    return [text.get_text() for text in figure.findobj(Text)]


def test_a_still_picture_has_the_ring_the_old_weights_and_the_axiom():
    figure = cv.Explorer.ready("locality_ring")._figure()
    assert any(getattr(patch, "radius", 0) == 2 for patch in figure.axes[0].patches)
    was = cv.g_r([(2.3, 2), (1.3, 2.4), (3.1, 2)], 1)[1]
    assert [
        part for part in (f"was {was:.3f}", "Axiom 6") if part not in f"{texts_of(figure)}"
    ] == []


@pytest.mark.parametrize("points", [[0, 1, 4], [(0, 0), (1, 0), (4, 1)]])
@pytest.mark.slow
def test_a_still_picture_shows_the_votes_and_the_landscape(points):
    votes = cv.Explorer(points, rules=["voronoi", "g_r"], show="votes")._figure()
    assert all(len(stage.collections[0].get_paths()) > 50 for stage in votes.axes[:2])
    assert "what A would weigh" in texts_of(cv.Explorer(points, show="landscape")._figure())


def test_similar_names_stay_apart_in_a_still_picture():
    names = [f"MMLU high school {place} history (5-shot)" for place in ("European", "world")]
    texts = texts_of(cv.Scene(dict(zip(names, [0, 3], strict=True))).plot())
    assert {text.split()[0] for text in texts if "history" in text or "hist…" in text} == {
        "…European",
        "…world",
    }


def test_no_two_of_the_first_sixty_families_share_a_colour():
    assert len({colour(family) for family in range(60)}) == 60


@pytest.mark.parametrize("kind", [cv.Explorer, cv.Darts, cv.LeaderboardExplorer])
def test_a_closed_widget_is_freed(kind):
    widget = kind()
    parts = [weakref.ref(widget), weakref.ref(widget.layout)]
    ipywidgets.VBox([widget]).close()
    widget.close()
    del widget
    gc.collect()
    assert [part() for part in parts] == [None, None]


def test_a_still_picture_keeps_its_size_and_its_settings():
    def drawn(name):
        points = {name: (0, 0), "B": (1, 0), "C": (1, 0)}
        figure = cv.Scene(points, r=0.725, rules={"name": "f_nu", "nu": (4, 1)}).plot()
        figure.draw_without_rendering()
        return figure.axes[0].get_position().width, [t.get_text() for t in figure.findobj(Text)]

    (usual, _), (width, texts) = drawn("A"), drawn("a long name " * 40)
    assert width > 0.75 * usual
    assert "Voting over all radii, α = 0.725, ν: large radii" in texts
    assert sum(bool(re.fullmatch(r"0\.\d{3}", text)) for text in texts) == 4


def test_darts_close_in():
    darts = cv.Darts(throws=10)
    wide = darts.estimate.error.max()
    darts.throw(9990)
    assert darts.estimate.error.max() < wide / 15
    assert (np.abs(darts.estimate.values - darts.weights.values) <= darts.estimate.error).all()
    with pytest.raises(ValueError, match="Too many throws"):
        darts.throw(20_000)


@pytest.mark.parametrize("throws", [1, 10, 300])
@pytest.mark.parametrize(
    "points", [[(0, 0), (1, 0), (0.5, 0.7), (5, 0)], [(0, 0), (1.9, 0), (0, 0.02)], [0, 1, 1, 4]]
)
def test_the_darts_error_bars_hold_the_truth(points, throws):
    truth, rows = cv.g_r(points, 1).values, np.reshape(points, (len(points), -1))
    hits = 0
    for seed in range(300):
        darts = [darts_of(seed, id, throws, rows.shape[1]) for id in range(len(rows))]
        weights, error = estimate_from(rows, 1, darts)
        hits += (np.abs(weights - truth) <= error).all()
    assert hits >= 0.95 * 300
