"""The reader does no harm to a tidy table, shows what it assumed, and gives advice that works."""

import io
import warnings

import numpy as np
import pandas as pd
import pytest
from helpers import DATA, read

import cloneviz as cv
from cloneviz.leaderboards.datasets import example_names
from cloneviz.messages import Advice, Doubt, Unsettled

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

# Most of these are from BIG-bench, LiveBench, Aider, BFCL, RULER, VBench, MMBench and Atari.
TASKS_WITH_ORDINARY_WORDS = """Error Localization, Memory, Energy, Improvisation, Diff Editing,
Passage Ranking, Document Ranking, Salient Translation Error Detection, Grammatical Error
Correction, Error Correction, Error Recovery, Date Understanding, Object Counting, Counting, Count,
Size, Speed, Time, Time Series, Time Pilot, Time Reasoning, Temporal Order, Cost Estimation, Price
Prediction, House Price, Loss Aversion, Hearing Loss, Weight Loss, Long Context, Context, Working
Memory, Rank Correlation, Learning to Rank, Reranking, Position, Place, Index, Stock Index, Version
Control, Global Facts, Final Exam, Total Recall, Macro Economics, Mean Reversion, Sum,
Summarization, Zero-shot, Few-shot, Code Length, Resolution, Coreference Resolution, Super
Resolution, Climate Change, Change, Scene Change, Information Gain, Delta, Stars, Votes, Steps,
Wins, Samples, Seeds, Protein Folds, Clinical Trials, MS MARCO, Task Planning, Model Editing,
Language, Domain, Dimension, Duration, Year, Number Theory, Parameter Estimation, Standard Model,
Max Flow, Min Cut, Median"""
MODELS_WITH_ORDINARY_WORDS = """Max, Min, Median, Qwen-Max, MiniMax, Mean Teacher, Average Word
Embeddings, Total Variation, Global Attention, Weighted kNN, Rank1, RankLLaMA, Time-LLM, Memory
Network, Index-1.9B, Delta, Score SDE, Size, Final, Standard, Speed, Model Soup, Task Arithmetic"""


def listed(text):
    return " ".join(text.split()).split(", ")


def tidy_table(models, tasks, seed=0):
    """Scores as real benchmarks have them: a good model tends to do well on every task."""
    rng = np.random.default_rng(seed)
    skill = rng.permutation(np.linspace(-15, 15, len(models)))[:, None]
    values = rng.uniform(45, 70, len(tasks)) + skill + rng.normal(0, 4, (len(models), len(tasks)))
    return pd.DataFrame(values.round(1), pd.Index(models, name="model"), tasks)


def assert_reads_as_it_is(table):
    with warnings.catch_warnings(action="ignore"):  # A name such as Size may be doubted.
        found = read(table.to_csv()).table
    pd.testing.assert_frame_equal(found, table)


@pytest.mark.parametrize("task", listed(TASKS_WITH_ORDINARY_WORDS))
def test_an_ordinary_word_in_a_tasks_name_changes_nothing(task):
    for seed, models in enumerate(["abcd", "abcdefghijkl"]):
        assert_reads_as_it_is(tidy_table([*models], ["Maths", task, "Code", "Law"], seed))


@pytest.mark.parametrize("model", listed(MODELS_WITH_ORDINARY_WORDS))
def test_an_ordinary_word_in_a_models_name_changes_nothing(model):
    for seed in range(3):
        assert_reads_as_it_is(tidy_table(["Ada", "Bob", "Cy", model], [*"wxyz"], seed))


def test_no_name_in_the_examples_changes_a_tidy_table():
    examples = [cv.load_example(name) for name in example_names()]
    tasks = sorted({task for x in examples if x.raw.equals(x.table) for task in x.table})
    models = sorted({model for x in examples for model in x.table.index})
    assert len(tasks) > 300
    assert len(models) > 600
    groups = np.array_split(tasks, 50), np.array_split(models, 50)
    for seed, (some_tasks, some_models) in enumerate(zip(*groups, strict=True)):
        assert_reads_as_it_is(tidy_table(some_models.tolist(), some_tasks.tolist(), seed))


ROWS = "\nAda,70.1,60.2,50.3\nBo,60.5,55.1,41.2\nCy,50.2,45.9,38.8"


@pytest.mark.parametrize(
    "text",
    [
        ",Maths,Code,Agent" + ROWS,
        "Name,Maths,Games,Law" + ROWS,
        "Model,MedQA (US),AP (S),VQAv2 test-std" + ROWS,
        "Model,Maths,Number of Islands,Law" + ROWS,
        "Model,Maths,Memory,Law\na,80.5,84,72.3\nb,68.2,70,65.1\nc,55.0,62,59.7",
        "Model,Copy,Sort,Count\na,1.0,.5,1.0\nb,.9,.4,1.0\nc,.8,.3,1.0",
        "Model,Maths,Passage Ranking\na,3.5,3.1\nb,2.5,2.7\nc,1.5,1.9\nd,1.1,1.2",
        "Name,Maths,Code,Law\nAda,80.1,78.2,81.3\nBo,60.5,55.1,61.2\nCy,40.2,45.9,38.8",
        "Model,Arena Score,a,b\nx,1250,81.5,62.3\ny,1180,74.2,55.9",
    ],
)
def test_a_tidy_table_raises_no_doubt(text):
    found = read(text).table
    assert found.to_dict() == pd.read_csv(io.StringIO(text), index_col=0).to_dict()


@pytest.mark.parametrize(
    "text",
    [
        "Model,Maths,Issue Resolution,Law\na,80.5,15.1,72.3\nb,68.2,10.4,65.1\nc,55.0,8.9,59.7",
        "Model,Maths,Error,Law" + ROWS,
        "Model,Maths,Total-Text,Law" + ROWS,
        "Model,BERT-F1,GPT-Judge,BLEU" + ROWS,
        "Model,Maths,Time Series,Law\na,80,50,70\nb,60,52,50",
        "Model,Kept,Lost,Law\na,98.2,1.8,60.1\nb,96.5,3.5,50.2\nc,91.1,8.9,20.5",
    ],
)
def test_mixed_evidence_raises_a_doubt_and_changes_nothing(text):
    with pytest.warns(UserWarning, match="="):
        found = read(text).table
    assert found.to_dict() == pd.read_csv(io.StringIO(text), index_col=0).to_dict()


@pytest.mark.parametrize(
    ("text", "options", "models", "tasks"),
    [
        ("Task,Human,Agent,Random" + ROWS, {}, "Human Agent Random", "Ada Bo Cy"),
        ("Task,N-BEATS,Mean-T,p\nx,80,68.2,55.5\ny,72,65.1,59.7", {}, "N-BEATS Mean-T p", "x y"),
        ("model,dataset,bertscore\na,x,.5\na,y,.6\nb,x,.4\nb,y,.3", {}, "a b", "x y"),
        ("category,LLM,score\nx,a,.5\ny,a,.6\nx,b,.4\ny,b,.3", {}, "a b", "x y"),
        ("Unnamed: 0,Model,x,y\n2,a,.81,.72\n0,b,.72,.63", {}, "a b", "x y"),
        ('{"a":{"x":1.5,"y":2,"z":3},"b":{"x":1,"y":2.1,"z":4}}', {"model": ""}, "a b", "x y z"),
        ("model,task,score,was_imputed\na,x,1,no\na,y,,yes\nb,x,2,no\nb,y,3,no", {}, "a b", "x y"),
    ],
)  # fmt: skip
def test_the_models_and_the_tasks_are_found(text, options, models, tasks):
    table = read(text, **options).table
    assert (list(table.index), list(table)) == (models.split(), tasks.split())


def test_a_task_that_occurs_once_for_each_mode_gets_advice_that_works():
    text = "dataset,mode,Ada,Bo\nx,gen,.5,.6\nx,chat,.4,.5\ny,gen,.3,.2\ny,chat,.35,.25"
    with pytest.raises(Unsettled) as refusal:
        read(text)
    table = read(text, **refusal.value.note.advice[0].options).table
    assert table.loc["Bo"].tolist() == [0.6, 0.5, 0.2, 0.25]


def test_a_list_of_directions_says_which_guess_it_overrules():
    scores = read("Model,WER,a,b" + ROWS, lower_is_better="a")
    assert "Did not flip 'WER', as asked." in scores.notes


@pytest.mark.parametrize("encoding", ["utf-8-sig", "UTF8", "utf-16", "latin-1", "mac_roman"])
def test_an_encoding_can_be_given_by_any_of_its_names(encoding):
    file = io.BytesIO(("Model,é,b,c" + ROWS).encode(encoding))
    assert list(cv.read_scores(file, encoding=encoding).table) == ["é", "b", "c"]


def test_a_damaged_split_frame_is_a_value_error():
    with pytest.raises(ValueError, match="JSON is damaged"):
        read('{"columns": ["a"], "data": 5, "index": [1]}')


def case(number, **options):
    return cv.read_scores(next((DATA / "plans").glob(f"{number}_*")), **options)


@pytest.mark.parametrize(
    ("number", "options", "shape", "leader"),
    [
        ("00", {}, (4, 4), "Ada"),
        ("01a", {"transpose": True}, (3, 6), "Wren"),
        ("01b", {"model": "Label", "lower_is_better": True}, (4, 3), "aa:fast"),
        ("02a", {}, (2, 3), "Finch"),
        ("02b", {"lower_is_better": ["sprint", "mile"]}, (8, 4), "Wren"),
        ("02c", {"lower_is_better": "Slip Rate"}, (8, 3), "Finch"),
        ("03a", {}, (3, 4), "Heron"),
        ("03b", {}, (4, 2), "Cy / Kite"),
        ("03c", {}, (4, 3), "Finch"),
        ("04a", {}, (2, 5), "Finch"),
        ("04b", {}, (3, 3), "Wren"),
        ("05", {"header": False, "lower_is_better": True}, (3, 3), "aa"),
        ("07", {}, (3, 6), "heron-9b"),
        ("07", {"transpose": True}, (3, 6), "heron-9b"),
        ("07", {"transpose": True, "model": ["dataset", "mode"]}, (3, 6), "heron-9b"),
        ("10", {}, (5, 4), "7"),
        ("14", {}, (4, 4), "Finch"),
    ],
)
def test_each_case_reads_right_once_it_is_settled(number, options, shape, leader):
    scores = case(number, **options)
    assert scores.table.shape == shape
    assert scores.table.notna().all(axis=None)
    assert scores.table.mean(axis=1).idxmax() == leader
    for shown in (repr(scores), scores._repr_html_().replace("&#x27;", "'")):
        assert f"puts '{leader}' first" in shown[:400]


@pytest.mark.parametrize(
    ("number", "argument", "subjects"),
    [
        ("01a", "transpose", ()),
        ("01b", "lower_is_better", ("sort", "parse", "hash")),
        ("02b", "lower_is_better", ("sprint", "mile")),
        ("02c", "lower_is_better", ("Slip Rate", "Faithful Rate")),
    ],
)
def test_thin_evidence_is_a_doubt_that_names_its_argument(number, argument, subjects):
    with pytest.warns(UserWarning, match="."):
        doubt = [note for note in case(number).notes if isinstance(note, Doubt)][-1]
    assert argument in doubt.advice[0].options
    assert doubt.subjects == subjects


def test_a_score_that_was_filled_in_is_doubted():
    with pytest.warns(UserWarning, match="'Heron / Apples' was not measured"):
        case("13")


@pytest.mark.parametrize(
    ("number", "message"),
    [
        ("05", "header=False"),
        ("06", "folder with its JSON files"),
        ("08a", r"'0\.790\+0\.000' on line 3.*DataFrame"),
        ("08b", "'170 ms: 1.06x faster' on line 3.*DataFrame"),
        ("15a", "fence"),
        ("15b", "comment"),
    ],
)
def test_a_shape_that_is_not_read_is_refused_with_its_cause(number, message):
    with pytest.raises(ValueError, match=message):
        case(number)


def test_the_first_advice_of_a_refusal_gives_the_table():
    with pytest.raises(Unsettled) as refusal:
        case("05")
    advice = refusal.value.note.advice[0]
    assert isinstance(advice, Advice)
    assert case("05", **advice.options).table.at["aa", "sort"] == 1.25


def test_one_correction_is_enough_for_several_words_that_mean_a_gap():
    text = "Model,a,b\np,1,OOM\nq,DNF,2\nr,3,4\ns,5,6"
    with pytest.raises(Unsettled) as refusal:
        read(text)
    scores = read(text, **refusal.value.note.advice[0].options)
    assert scores.table.isna().sum().tolist() == [1, 1]


@pytest.mark.parametrize(
    ("text", "argument"),
    [
        ("Data,Finch,Wren\nglass,.7,.8\nwine,.9,.6", "model='Data'"),
        ("We give WER.\n\n# Mandarin\n|Model|a|b|\n|-|-|-|\n|p|1|2|\n|q|3|5|", "lower_is_better="),
        ("Model,Overall,a,b,Cost_a\np,70,60,80,9.5\nq,45,50,40,4.2\nr,35,20,50,7", "drop='Cost_a'"),
    ],
)
def test_what_public_files_showed_to_be_unsure_is_doubted(text, argument):
    with pytest.warns(UserWarning, match=argument):
        read(text)


def test_in_long_form_the_metric_gets_the_credit_for_a_flip():
    assert "An error or a cost is named by 'error'." in repr(case("04a"))
    text = "model,task,metric,value\nx,s,mase,1\nx,t,time,9\ny,s,mase,3\ny,t,time,4"
    with pytest.warns(UserWarning, match="'t' may be an error or a cost"):
        assert "is named by 'mase'." in repr(read(text))


def test_a_name_that_is_spelt_in_two_ways_is_doubted():
    text = "model,task,score\nx,C,1\nx,C++,2\nx,Go,3\ny,C,4\ny,C++,5\ny,GO.,6"
    with pytest.warns(UserWarning, match="^'Go', 'GO.' may be one name"):
        read(text)


def test_an_error_says_which_of_a_files_tables_it_is_about():
    table = "| Model | a | b |\n|-|-|-|\n| p | 1 | 2 |\n| q | {} | 5 |\n| r | 4 | 4 |\n"
    text = table.format("oops") + "\n# Next\n\n" + table.format(3)
    with pytest.raises(ValueError, match=r"table at 'line 1', which is one of 2: Line 4.*sheet="):
        read(text)


def test_a_difference_is_left_out_only_if_its_values_agree():
    table = tidy_table([*"abcde"], ["top1", "top5", "top1_diff"]) / 30
    assert_reads_as_it_is(table)
    table["top1_diff"] = [1.2, -0.9, 2.1, -1.4, 1.7]
    assert list(read(table.to_csv()).table) == ["top1", "top5"]


def test_sound_utf8_is_never_taken_for_another_encoding():
    text = "|Model|α×Σ|b|\n|-|-|-|\n" + "".join(f"|m{k}|0.{k}1|0.{k}5|\n" for k in range(9))
    assert list(cv.read_scores(io.BytesIO(text.encode())).table) == ["α×Σ", "b"]


def test_an_arrow_that_was_lost_in_saving_is_doubted():
    data = "Model,Slips ↓,Why?\np,1,2\nq,4,3".encode("cp1252", errors="replace")
    with pytest.warns(UserWarning, match=r"in 'Slips \?' may be an arrow.*lower_is_better="):
        cv.read_scores(io.BytesIO(data))


def test_an_arrow_over_scores_that_are_already_negated_is_doubted():
    with pytest.warns(UserWarning, match="'Slips ↓'.*flipped already.*lower_is_better="):
        cv.read_scores(io.StringIO("Model,Slips ↓,b\np,-1,2\nq,-4,3"))


def test_cyrillic_that_windows_saved_is_doubted():
    data = "Модель,Чтение,Письмо\nЗяблик,1,2\nКрапивник,4,3".encode("cp1251")
    with pytest.warns(UserWarning, match="encoding="):
        cv.read_scores(io.BytesIO(data))
    assert list(cv.read_scores(io.BytesIO(data), encoding="cp1251").table) == ["Чтение", "Письмо"]
