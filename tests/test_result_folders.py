"""data/results was written by lm-eval 0.4.13 and mteb 2.28.3 on toy tasks, less the facts about
the machine. The older layouts here are made up from the two projects' source.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import DATA

import cloneviz as cv

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
REAL = DATA / "results"


def write(name, content):
    path = Path("runs", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))
    return path


def harness(name, arguments, results, **more):
    return write(
        name, {"results": results, "versions": {}, "config": {"model_args": arguments}} | more
    )


def test_files_that_lm_eval_wrote():
    scores = cv.read_scores(REAL / "lm-eval")
    assert list(scores.table) == ["exam_art", "exam_law", "prose"]
    # As the harness printed them. The newer run with a limit had 0.5 and 689.
    assert scores.raw.iloc[:, :2].mean(axis=1).round(4).tolist() == [0.5833, 0.625]
    assert scores.table["prose"].round(2).tolist() == [-801.67, -631.57]
    shares = scores.raw["exam_art"]
    np.testing.assert_allclose(scores.errors["exam_art"], np.sqrt(shares * (1 - shares) / 11))
    assert scores.errors["prose"].isna().all()
    assert scores.groups.to_dict() == {"exam_art": "exam", "exam_law": "exam", "prose": "prose"}
    assert list(cv.read_scores(REAL / "lm-eval", keep="exam", drop="prose").table) == ["exam"]
    other = cv.read_scores(REAL / "lm-eval", metric="bits_per_byte")
    assert other.raw["prose"].round(3).tolist() == [3.508, 3.383]
    with pytest.warns(UserWarning, match="made with a limit"):
        cv.read_scores(max((REAL / "lm-eval" / "distilbert__distilgpt2").iterdir()))


def test_files_that_mteb_wrote():
    file = next((REAL / "mteb").glob("*L6-v2/*/ToyPairs.json"))
    entries = {
        x["hf_subset"]: x["main_score"] for x in json.loads(file.read_text())["scores"]["test"]
    }
    cell = "sentence-transformers/all-MiniLM-L6-v2", "ToyPairs"
    scores = cv.read_scores(REAL / "mteb")
    assert (scores.table.shape, scores.errors, scores.groups) == ((2, 2), None, None)
    assert scores.table.loc[cell] == pytest.approx((entries["en"] + entries["de"]) / 2)
    assert cv.read_scores([file], languages="eng").table.loc[cell] == entries["en"]
    assert cv.read_scores([file], split="validation").table.loc[cell] != scores.table.loc[cell]


def test_old_and_new_files_give_one_metric_for_each_task():
    old = {"quiz": {"ppl": 9, "acc": 0.4, "acc_stderr": 0.01, "acc_norm": 0.9}, "mt": {"ter": 60}}
    harness("a.json", "pretrained=acme/a,revision=step1", old)
    new = {
        "quiz": {"sample_len": 99, "acc_norm,none": float("nan"), "acc,none": 0.5},
        "mt": {"ter,none": 50},
    }
    harness("b/results.json", {"pretrained": "acme/a"}, new, higher_is_better={"mt": {"ter": True}})
    scores = cv.read_scores("runs")
    assert scores.table.to_dict("index") == {
        "acme/a@main": {"mt": -50, "quiz": 0.5},
        "acme/a@step1": {"mt": -60, "quiz": 0.4},
    }
    assert scores.errors.loc["acme/a@step1", "quiz"] == 0.01


def test_nested_groups_count_only_their_tasks():
    results = {name: {"acc,none": 0.5} for name in ("all", "stem", "maths", "law")}
    harness(
        "a.json",
        "pretrained=a",
        results,
        group_subtasks={"all": ["stem", "law"], "stem": ["maths"]},
    )
    assert cv.read_scores("runs").groups.to_dict() == {"law": "all", "maths": "all"}


def test_reruns_merge_newest_first_and_unlike_ones_are_doubted():
    harness(
        "z.json",
        "pretrained=a",
        {"s": {"acc,none": 0.1}, "t": {"acc,none": 0.2}},
        date=1,
        **{"n-shot": {"s": 0}},
    )
    harness(
        "y.json",
        "pretrained=a",
        {"s": {"acc,none": 0.3}, "t": {"acc,none": "N/A"}},
        date=2,
        **{"n-shot": {"s": 5}},
    )
    with pytest.warns(UserWarning, match=r"a on s \(n-shot\)"):
        scores = cv.read_scores("runs")
    assert scores.table.loc["a"].tolist() == [0.3, 0.2]
    assert "no number: 'a on t'" in repr(scores)


def modern(path, task, version="1.38.0", **splits):
    scores = {
        k: [{"hf_subset": s, "main_score": x} for s, x in found.items()]
        for k, found in splits.items()
    }
    write(f"{path}/{task}.json", {"task_name": task, "mteb_version": version, "scores": scores})


def test_mteb_compares_like_with_like():
    modern("org__a/abc1234", "T", test={"en": 0.7, "de": 0.1}, validation={"en": 0.2})
    modern("org__a/external", "T", None, test={"en": 0.99})
    modern("org__a/abc1234/experiments/x", "T", "9.0", test={"en": 0.98})
    modern("org__b/no_revision_available", "T", test={"en": 0.6})
    for task in ("CQADupstackRetrieval", "CQADupstackTexRetrieval", "MSMARCO"):
        modern("org__a/abc1234", task, test={"default": 0.8}, dev={"default": 0.4})
    with pytest.warns(UserWarning, match="different subsets of 'T'"):
        table = cv.read_scores("runs").table
    assert table.loc["org/a"].to_dict() == {"CQADupstackRetrieval": 0.8, "MSMARCO": 0.4, "T": 0.7}
    assert table.loc["org/b", "T"] == 0.6


def test_mteb_before_1_11():
    for task, test in {
        "Search": {"evaluation_time": 9.0, "map_at_10": 0.25, "ndcg_at_10": 0.31},
        "STS": {"evaluation_time": 1.0, "en": {"cos_sim": {"pearson": 0.8, "spearman": 0.79}}},
        "Pairs": {"cos_sim": {"ap": 0.5}, "max": {"ap": 0.6}},
    }.items():
        write(f"old/{task}.json", {"mteb_dataset_name": task, "test": test})
    assert cv.read_scores("runs").table.loc["old"].to_dict() == {
        "Pairs": 0.6,
        "STS": 0.79,
        "Search": 0.31,
    }


def test_what_a_folder_must_not_hide():
    write("x.json", {"results": {}, "config_general": {}})
    with pytest.raises(ValueError, match="lighteval"):
        cv.read_scores("runs")
    harness("a.json", "pretrained=a", {"s": {"acc": 0.5}})
    Path("runs/cut.json").write_text('{"results": {"s"')
    with pytest.warns(UserWarning, match="Could not read 'cut.json'"):
        assert "Skipped 'x.json'" in repr(cv.read_scores("runs"))
    with pytest.raises(ValueError, match="sep is for tables"):
        cv.read_scores("runs", sep=",")
    modern("m", "T", test={"en": 1})
    with pytest.raises(ValueError, match="both"):
        cv.read_scores("runs")
