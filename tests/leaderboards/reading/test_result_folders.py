"""data/results was written by lm-eval 0.4.13 and mteb 2.28.3 on toy tasks, less the facts about
the machine. The older layouts here are made up from the two projects' source, and so are
the folders in data/results/cases.
"""

import json
import textwrap
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import DATA

import cloneviz as cv
from cloneviz.leaderboards.reading.options import Options
from cloneviz.leaderboards.reading.result_folders import documents, read
from cloneviz.messages import Advice, Note, Unsettled

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
REAL = DATA / "results"
CASES = REAL / "cases"


def write(name, content):
    path = Path("runs", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))
    return path


def harness(name, arguments, results, **more):
    return write(
        name, {"results": results, "versions": {}, "config": {"model_args": arguments}} | more
    )


def note(scores, kind):
    return next(x for x in scores.notes if isinstance(x, Note) and x.kind == kind)


def advised(remark):
    return next(x.options for x in remark.advice if isinstance(x, Advice))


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
    splits = json.loads(file.read_text())["scores"].values()
    everything = [x["main_score"] for split in splits for x in split]
    assert scores.table.loc[cell] == pytest.approx(np.mean(everything))  # As get_score() gives.
    assert cv.read_scores([file], split="test", languages="eng").table.loc[cell] == entries["en"]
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
    with pytest.warns(UserWarning, match=r"'s' \(a: n-shot\)"):
        scores = cv.read_scores("runs")
    assert scores.table.loc["a"].tolist() == [0.3, 0.2]
    assert note(scores, "failed run").subjects == ("t",)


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
    for task in ("CQADupstackRetrieval", "CQADupstackTexRetrieval"):
        modern("org__a/abc1234", task, test={"default": 0.8})
    modern("org__a/abc1234", "MSMARCO", test={"default": 0.8}, dev={"default": 0.4})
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
    with pytest.raises(ValueError, match=r"does not apply.*sep=None"):
        cv.read_scores("runs", sep=",")
    modern("m", "T", test={"en": 1})
    with pytest.raises(ValueError, match="both"):
        cv.read_scores("runs")


QUIZ = {"quiz": {"acc,none": 0.5}}


def test_directions_come_from_the_tasks_definition():
    scores = cv.read_scores(CASES / "direction_in_configs")
    assert scores.table.loc["finch"].to_dict() == {"quiz": 0.6, "slant": -3.1}


@pytest.mark.parametrize("metric", [(), "pct_stereotype"])
def test_crows_pairs_is_lower_is_better_in_old_files(metric):
    harness("a.json", "pretrained=a", {"crows": {"likelihood_difference": 3, "pct_stereotype": 1}})
    assert cv.read_scores("runs", metric=metric).table.loc["a", "crows"] < 0


def test_the_file_outranks_a_word_in_a_metrics_name_but_not_for_ter():
    values = {"s": {"loss_aversion,none": 1}, "t": {"ter,none": 2}}
    said = {"s": {"loss_aversion": True}, "t": {"ter": True}}
    harness("a.json", "pretrained=a", values, higher_is_better=said)
    scores = cv.read_scores("runs")
    assert scores.table.loc["a"].tolist() == [1, -2]
    assert note(scores, "differs from tool").subjects == ("t",)


def test_a_group_takes_its_direction_from_its_tasks():
    values = {name: {"gap,none": 1} for name in ("all", "part")}
    said = {"all": {"gap": False}, "part": {"gap": True}}
    harness("a.json", "model=a", values, higher_is_better=said, group_subtasks={"all": ["part"]})
    assert cv.read_scores("runs", keep="all").table.loc["a", "all"] == 1


@pytest.mark.parametrize("argument", ["lora_local_path", "gguf_file", "subfolder"])
def test_a_variant_is_another_model(argument):
    harness("a.json", "pretrained=base", QUIZ)
    harness("b.json", f"pretrained=base,{argument}=x", {"quiz": {"acc,none": 0.7}})
    assert cv.read_scores("runs").table["quiz"].to_dict() == {"base": 0.5, "base (x)": 0.7}


def test_two_models_under_one_path_stay_apart():
    table = cv.read_scores(CASES / "two_models_one_path").table
    assert table.to_numpy().tolist() == [[0.5, 0.4], [0.6, 0.5]]


def test_watsonx_names_its_model_in_model_id():
    harness("a.json", "model_id=ibm/granite", QUIZ, model_name="x7f3k2")
    assert list(cv.read_scores("runs").table.index) == ["ibm/granite"]


def test_one_model_under_two_paths_is_doubted_and_can_be_merged():
    with pytest.warns(UserWarning, match="two paths"):
        scores = cv.read_scores(CASES / "one_model_two_paths")
    merged = cv.read_scores(CASES / "one_model_two_paths", **advised(note(scores, "two paths")))
    assert merged.table.to_dict("index") == {
        "acme/finch-7b": {"quiz": 0.6, "sums": 0.4},
        "acme/wren-7b": {"quiz": 0.5, "sums": 0.45},
    }


def test_checkpoints_that_end_alike_are_not_one_model():
    for k in range(2):
        harness(f"{k}.json", f"pretrained=/runs/{k}/final", QUIZ)
    assert len(cv.read_scores("runs", repeated="mean").table) == 2


@pytest.mark.parametrize("other", ["a", "b"])
@pytest.mark.parametrize(
    "setting", ["gen_kwargs", "system_instruction_sha", "fewshot_as_multiturn", "chat_template_sha"]
)
def test_settings_that_change_a_score_are_doubted(setting, other):
    harness("a.json", "pretrained=a,gpu_memory_utilization=0.5", QUIZ)
    path = harness("b.json", f"pretrained={other},gpu_memory_utilization=0.9", QUIZ)
    cv.read_scores("runs")
    content = json.loads(path.read_text())
    (content["config"] if setting == "gen_kwargs" else content)[setting] = "temperature=1"
    write("b.json", content)
    with pytest.warns(UserWarning, match=setting.removesuffix("_sha").replace("_", ".")):
        cv.read_scores("runs")


def test_a_run_that_only_predicts_has_no_score():
    harness("a.json", "pretrained=a", {"quiz": {"bypass,none": 999}})
    with pytest.raises(ValueError, match="only made predictions"):
        cv.read_scores("runs")
    harness("b.json", "pretrained=b", QUIZ)
    assert cv.read_scores("runs").table["quiz"].to_dict() == {"b": 0.5}


def test_litter_and_folders_named_json_raise_no_doubt():
    assert cv.read_scores(CASES / "folder_named_json").table.shape == (2, 2)
    modern("a", "T", test={"en": 0.5})
    modern("a/.ipynb_checkpoints", "T-checkpoint", test={"en": 0.1})
    Path("runs/a/._T.json").write_bytes(b"\0\5\x16\7Mac OS X")
    for given in ("runs", list(Path("runs").rglob("*.json"))):
        assert cv.read_scores(given).table.to_dict() == {"T": {"a": 0.5}}


def test_a_malformed_file_is_named_and_the_rest_is_read():
    harness("bad.json", ["pretrained", "b"], QUIZ)
    with pytest.raises(ValueError, match=r"'bad\.json'.*model_args"):
        cv.read_scores("runs")
    harness("a.json", "pretrained=a", QUIZ)
    with pytest.warns(UserWarning, match=r"'bad\.json'.*model_args"):
        assert list(cv.read_scores("runs").table.index) == ["a"]


def test_a_folder_is_read_in_the_encoding_given():
    path = harness("a.json", "pretrained=NAME", QUIZ)
    path.write_bytes(path.read_text().replace("NAME", "Модель").encode("cp1251"))
    scores = read(documents(["runs"], "cp1251"), Options(encoding="cp1251"))
    assert list(scores.table.index) == ["Модель"]


@pytest.mark.parametrize(
    ("tool", "given", "offered"),
    [
        ("lm-eval", {"metric": "x"}, "'acc', 'acc_norm', 'bits_per_byte', 'word_perplexity'"),
        ("mteb", {"metric": "x"}, "'cosine_pearson'.*'main_score'"),
        ("mteb", {"split": "x"}, "'test', 'validation'"),
        ("mteb", {"languages": "zh"}, "'deu-Latn', 'eng-Latn'"),
    ],
)
def test_a_choice_that_selects_nothing_lists_what_there_is(tool, given, offered):
    with pytest.raises(Unsettled, match=offered) as refusal:
        cv.read_scores(REAL / tool, **given)
    assert list(advised(refusal.value.note)) == list(given)
    assert "=" not in refusal.value.note.evidence


def test_mteb_averages_the_splits_that_it_counts():
    modern("a", "Passkey", test_256={"default": 0.9}, test_1024={"default": 0.3})
    modern("a", "FEVER", dev={"default": 0.9}, test={"default": 0.3})
    modern("a", "Toy", train={"default": 0.9}, test={"default": 0.3})
    scores = cv.read_scores("runs")
    assert scores.table.loc["a"].tolist() == pytest.approx([0.3, 0.6, 0.3])
    assert note(scores, "differs from tool").subjects == ("FEVER", "Toy")
    asked = cv.read_scores("runs", split=["train", "test", "test_256"])
    assert asked.table.loc["a"].tolist() == pytest.approx([0.3, 0.9, 0.6])
    modern("b", "Passkey", test_256={"default": 1})
    with pytest.warns(UserWarning, match="different subsets of 'Passkey'"):
        assert cv.read_scores("runs").table["Passkey"].tolist() == [0.9, 1]
    assert cv.read_scores("runs", drop="b").table.equals(scores.table)


@pytest.mark.parametrize(
    ("whole", "part"),
    [
        ("CQADupstack-NL", "CQADupstackTex-NL"),
        ("CQADupstackRetrieval-Fa", "CQADupstackTexRetrieval-Fa"),
        ("CQADupstackRetrieval-PL", "CQADupstack-Tex-PL"),
        ("SynPerChatbotConvSAClassification", "SynPerChatbotConvSAFear"),
        ("VisualSTS17Eng", "STS17MultilingualVisualSTS"),
    ],
)
def test_an_aggregate_and_its_parts_count_once(whole, part):
    for task in (whole, part):
        modern("a", task, test={"default": 0.5})
    scores = cv.read_scores("runs")
    assert list(scores.table) == [whole]
    assert list(cv.read_scores("runs", **advised(note(scores, "aggregates"))).table) == [part]


def test_a_language_code_is_not_a_prefix():
    subsets = [
        {"hf_subset": f"s{k}", "languages": [code], "main_score": k}
        for k, code in enumerate(["jpn-Jpan", "jav-Latn", "cmn-Hans"])
    ]
    write("a/T.json", {"task_name": "T", "scores": {"test": subsets}})
    old = {"ja": {"accuracy": 0}, "jv": {"accuracy": 1}, "zh-CN": {"accuracy": 2}}
    write("a/Old.json", {"mteb_dataset_name": "Old", "test": old})
    for code, score in {"ja": 0, "jpn-Jpan": 0, "jav": 1, "zh": 2}.items():
        assert cv.read_scores("runs", languages=code).table.loc["a"].tolist() == [score, score]
    with pytest.warns(UserWarning, match="No task has the language 'j'"):
        cv.read_scores("runs", languages=["ja", "j"])


def table_from_refusal(path, quote):
    """Run the lines of pandas with which the refusal ends."""
    with pytest.raises(ValueError, match="does not read") as refusal:
        cv.read_scores(path)
    prose, _, code = str(refusal.value).partition("\n")
    assert quote in prose
    names = {"pd": pd, "np": np, "Path": Path}
    exec(textwrap.dedent(code), names)
    return names["table"]


@pytest.mark.parametrize(
    ("folder", "start"),
    [("one_csv_per_model", "dataset,model,MASE"), ("one_json_per_model", "Maze")],
)
def test_one_file_for_each_model_is_refused_without_a_guess_at_its_scores(folder, start):
    with pytest.raises(ValueError, match=f"{start}.*build a DataFrame"):
        cv.read_scores(CASES / folder)


def test_samples_are_refused_with_a_recipe_that_works():
    path = write("samples_quiz_2025.jsonl", {})
    path.write_text("\n".join(json.dumps({"doc_id": k, "resps": [], "acc": k}) for k in (0, 1)))
    for given in (path, "runs", [path]):
        assert table_from_refusal(given, '{"doc_id": 0').iloc[0, 0] == 0.5
    harness("a.json", "pretrained=a", QUIZ)
    assert cv.read_scores("runs").table.shape == (1, 1)
