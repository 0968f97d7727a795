import json
from pathlib import Path

import pandas as pd
import pytest
from helpers import DATA
from hypothesis import given
from hypothesis import strategies as st

import cloneviz as cv

SAMPLES = [
    (cv.Scene, "scene-v1.json"),
    (cv.Scene, "scene-v2.json"),
    (cv.Weights, "weights-v1.json"),
]


def from_text(text):
    Path("text.json").write_bytes(text if isinstance(text, bytes) else text.encode())
    return cv.Scene.load("text.json")


def test_scene_version_1_opens_whole():
    scene = cv.Scene.load(DATA / "scene-v1.json")
    assert scene.points == {"A": (0, 0), "Bé": (1, 0.5), "Bé2": (1.25, 0.5)}
    assert scene.families == [["A"], ["Bé", "Bé2"]]
    assert (scene.r, scene.box, scene.axioms, scene.selected) == (0.75, ((-2, -2), (3, 2)), True, 2)
    assert [(r.name, r.nu, r.is_own) for r in scene.rules] == [
        ("f_nu", (4, 1), False),
        ("mine", (1, 1), True),
    ]


def test_scene_version_2_keeps_its_norm():
    assert cv.Scene.load(DATA / "scene-v1.json").norm == 2
    scene = cv.Scene.load(DATA / "scene-v2.json")
    assert list(48 * cv.Explorer(scene).weights) == pytest.approx([17, 14, 17])


def test_weights_version_1_opens_whole():
    w = cv.Weights.load(DATA / "weights-v1.json")
    assert (list(w), list(w.error), w.labels) == ([0.25, 0.75], [0.01, 0.02], ("tâche", 7))
    assert (w.method, w.samples, w.converged, w.notes) == ("sobol", 1024, False, ("A note.",))


@pytest.mark.parametrize(("kind", "name"), SAMPLES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_saving_again_changes_nothing(kind, name, encoding, tmp_path):
    text = (DATA / name).read_text(encoding="utf-8")
    (tmp_path / "in.json").write_text(text, encoding=encoding, newline="\r\n")
    kind.load("in.json").save("out.json")
    migrated = {"version": 2, "norm": 2} if name == "scene-v1.json" else {}
    assert json.loads((tmp_path / "out.json").read_bytes()) == json.loads(text) | migrated


@pytest.mark.parametrize(("kind", "name"), SAMPLES)
def test_damaged_files(kind, name, tmp_path):
    text = (DATA / name).read_text(encoding="utf-8")
    document = json.loads(text)
    cases = {text[:-20]: "not valid JSON", "[]": "is not a", "[" * 100_000: "not valid JSON"}
    cases[json.dumps(document | {"version": 3})] = "Upgrade"
    for key in list(document)[2:]:
        cases[json.dumps({k: v for k, v in document.items() if k != key})] = key
        cases[json.dumps(document | {key: {"a": 1}})] = "damaged"
    for key in list(document)[2:]:
        if key not in ("selected", "samples"):  # Any whole number will do for these two.
            cases[json.dumps(document | {key: 10**400})] = "damaged"
    for damaged, message in cases.items():
        (tmp_path / "bad.json").write_text(damaged, encoding="utf-8")
        with pytest.raises(ValueError, match=message):
            kind.load("bad.json")


junk = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=3), st.lists, max_leaves=4
)


@given(st.sampled_from(["id", "label", "family", "at"]), junk)
def test_any_junk_in_a_point_is_refused_or_sound(key, value):
    document = json.loads((DATA / "scene-v1.json").read_bytes())
    document["points"][1][key] = value
    try:
        scene = from_text(json.dumps(document))
    except ValueError as error:
        assert "damaged" in str(error)
    else:
        assert cv.g_r(scene.points, scene.r).values.sum() == pytest.approx(1)


def test_a_failed_save_leaves_the_old_file(tmp_path):
    cv.Weights([1]).save("w.json")
    with pytest.raises(UnicodeError):
        cv.Weights([1], labels=["\ud800"]).save("w.json")
    assert cv.Weights.load("w.json").labels == (0,)
    assert [file.name for file in tmp_path.iterdir()] == ["w.json"]


@pytest.mark.parametrize("value", [-3, 1.5])
def test_only_a_users_own_weights_may_lie_outside_0_and_1(value):
    cv.Weights([value, 1 - value], method="magnitude").save("own.json")
    assert cv.Weights.load("own.json")[0] == value
    Path("ours.json").write_text(Path("own.json").read_text().replace("magnitude", "exact"))
    with pytest.raises(ValueError, match=f"damaged: .* cannot be {value}"):
        cv.Weights.load("ours.json")


def test_saved_weights_without_labels_still_pair_by_position():
    cv.g_r([0, 0, 9], 1).save("w.json")
    table = pd.DataFrame({"a": [0], "b": [20], "c": [100]})
    assert (table @ cv.Weights.load("w.json")).tolist() == [55]
