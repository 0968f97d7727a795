"""The reader does no harm to a tidy table, and asks about any other with answers that work."""

import io

import numpy as np
import pandas as pd
import pytest
from helpers import DATA, read

import cloneviz as cv
from cloneviz.leaderboards.datasets import example_names
from cloneviz.messages import Questions

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

# Most of these are from BIG-bench, LiveBench, Aider, BFCL, RULER, VBench, MMBench and Atari.
TASKS_WITH_ORDINARY_WORDS = """Error Localization, Memory, Energy, Improvisation, Diff Editing,
Passage Ranking, Document Ranking, Salient Translation Error Detection, Grammatical Error
Correction, Error Correction, Error Recovery, Date Understanding, Object Counting, Counting, Count,
Size, Speed, Time, Time Series, Time Pilot, Time Reasoning, Temporal Order, Cost Estimation, Price
Prediction, House Price, Loss Aversion, Hearing Loss, Weight Loss, Long Context, Context, Working
Memory, Rank Correlation, Learning to Rank, Reranking, Position, Place, Index, Stock Index, Version
Control, Global Facts, Final Exam, Macro Economics, Mean Reversion,
Summarization, Zero-shot, Few-shot, Code Length, Resolution, Coreference Resolution, Super
Resolution, Climate Change, Change, Scene Change, Information Gain, Delta, Stars, Votes, Steps,
Samples, Seeds, Protein Folds, Clinical Trials, MS MARCO, Task Planning, Model Editing,
Language, Domain, Dimension, Duration, Year, Number Theory, Parameter Estimation, Standard Model,
Max Flow, Min Cut"""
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
    pd.testing.assert_frame_equal(read(table.to_csv()).table, table)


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
        "Model,Maths,Passage Ranking\na,3.5,3.1\nb,2.5,2.7\nc,1.5,1.9\nd,1.1,1.2",
        "Name,Maths,Code,Law\nAda,80.1,78.2,81.3\nBo,60.5,55.1,61.2\nCy,40.2,45.9,38.8",
        "Model,Arena Score,a,b\nx,1250,81.5,62.3\ny,1180,74.2,55.9",
        "Model,Maths,Issue Resolution,Law\na,80.5,15.1,72.3\nb,68.2,10.4,65.1\nc,55.0,8.9,59.7",
        "Model,MS-COCO,Total-Text,Law\na,80.5,85.1,42.3\nb,68.2,70.4,35.1",
        "Model,BERT-F1,GPT-Judge,BLEU" + ROWS,
    ],
)
def test_a_tidy_table_raises_no_question(text):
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


@pytest.mark.parametrize("encoding", ["utf-8-sig", "UTF8", "utf-16", "latin-1", "mac_roman"])
def test_an_encoding_can_be_given_by_any_of_its_names(encoding):
    file = io.BytesIO(("Model,é,b,c" + ROWS).encode(encoding))
    assert list(cv.read_scores(file, encoding=encoding).table) == ["é", "b", "c"]


def test_a_damaged_split_frame_is_a_value_error():
    with pytest.raises(ValueError, match="JSON is damaged"):
        read('{"columns": ["a"], "data": 5, "index": [1]}')


LOWER = {"lower_is_better": True}


def case(name, **options):
    return cv.read_scores(next(DATA.glob(f"{name}*")), **options)


def settled(reader, answers):
    """Reads a file, and gives each of these answers only if the reader has offered it."""
    given = {}
    for answer in answers:
        with pytest.raises(Questions) as asked:
            reader(**given)
        offered = [x.options for question in asked.value.questions for x in question.advice]
        assert answer in offered, str(asked.value)
        assert all(f"{name}=" in str(asked.value) for name in answer)
        dropped = [*given.get("drop", []), *([answer["drop"]] if "drop" in answer else [])]
        given |= answer | {"drop": dropped}
    return reader(**given)


@pytest.mark.parametrize(
    ("name", "answers", "shape", "leader"),
    [
        ("tables/unlucky-names", [], (5, 3), "STDC2"),
        ("tables/decimal-comma", [], (4, 3), "Dora"),
        ("tables/se-columns", [], (12, 5), "Model-E"),
        ("tables/error-beside-metric", [LOWER], (3, 3), "Finch"),
        ("tables/only-ranks", [LOWER], (5, 2), "Finch"),
        ("tables/counts-come-first", [{"sheet": 1}], (3, 3), "Finch"),
        ("plans/00", [], (4, 4), "Ada"),
        ("plans/01a", [{"transpose": True}], (3, 6), "Wren"),
        ("plans/01b", [{"transpose": False}, LOWER], (4, 3), "aa:fast"),
        ("plans/02a", [], (2, 3), "Finch"),
        ("plans/02b", [{"drop": "score"}, {"lower_is_better": ["sprint", "mile"]}], (8, 4), "Wren"),
        ("plans/02c", [{"lower_is_better": ["Slip Rate"]}], (8, 3), "Finch"),
        ("plans/03a", [{"drop": "number_of_trees"}], (3, 4), "Heron"),
        (
            "plans/03b",
            [{"drop": "Essay - Max Points"}, {"drop": "Quiz - Max Points"}],
            (4, 2),
            "Cy",
        ),
        ("plans/03c", [], (4, 3), "Finch"),
        ("plans/04a", [LOWER], (2, 5), "Finch"),
        ("plans/04b", [], (3, 3), "Wren"),
        ("plans/05", [{"header": False}], (3, 3), "cc"),
        ("plans/07", [{"transpose": True, "model": ["dataset", "mode"]}], (3, 6), "heron-9b"),
        ("plans/14", [], (4, 4), "Finch"),
        ("inputs/01a", [{"transpose": True}], (3, 4), "wren"),
        *[(f"inputs/{x}", [], (3, 4), "wren") for x in ("01b", "01c", "01d")],
        ("inputs/02a", [], (3, 3), "finch"),
        ("inputs/02b", [LOWER], (3, 3), "finch"),
        ("inputs/02c", [LOWER], (2, 2), "finch"),
        (
            "inputs/04a",
            [*({"drop": x} for x in ("n_items", "rank_diff", "RTFx")), LOWER],
            (3, 2),
            "wren",
        ),
        ("inputs/04b", [{"drop": "Number of samples"}, {"drop": "Wins"}], (3, 3), "wren"),
        ("inputs/05", [], (3, 3), "wren"),
        ("inputs/06", [{"header": [1, 2]}], (3, 4), "finch"),
        ("inputs/07a", [], (3, 2), "wren"),
        ("inputs/07b", [{"drop": "size"}], (3, 2), "wren"),
        ("inputs/08", [], (2, 2), "wren"),
        ("inputs/09", [{"header": 1}], (3, 4), "wren"),
        ("inputs/10", [{"sheet": 0}], (2, 2), "wren"),
        (
            "plans/10",
            [
                {"sheet": 1},
                {"header": [1, 2]},
                *({"drop": f"{x} / Total"} for x in ("MAPE", "MASE")),
            ],
            (5, 4),
            "7",
        ),
    ],
)
def test_each_case_reads_right_once_its_questions_are_answered(name, answers, shape, leader):
    scores = settled(lambda **options: case(name, **options), answers)
    assert scores.table.shape == shape
    assert scores.table.mean(axis=1).idxmax().lower().startswith(leader.lower())
    assert f"puts '{leader.lower()}" in scores.notes[0].lower()


@pytest.mark.parametrize(
    ("text", "answer", "first_row"),
    [
        (",Finch,Wren\na,61,66\nb,22,25\nc,88,90", {"transpose": True}, [61, 22, 88]),
        (",Finch,Wren\na,61,66\nb,22,25\nc,88,90", {"transpose": False}, [61, 66]),
        (",p,q\na,61,66\nb,62,55\nAverage,61.5,60.5", {"transpose": True}, [61, 62]),
        ("model,mean,ci_low,ci_high,n\nx,.5,.4,.6,90\ny,.3,.2,.4,80", {"drop": "n"}, [0.5]),
        (
            "model,a,b,Solved Count\nx,50.5,40.1,20\ny,25.5,20.3,10",
            {"drop": "Solved Count"},
            [50.5, 40.1],
        ),
        ("Data,Finch,Wren\nglass,.7,.8\nwine,.9,.6", {"transpose": True}, [0.7, 0.9]),
        ("model,a,b,items\nx,.5,.7,900\ny,.6,.2,1200", {"keep": "items"}, [0.5, 0.7, 900]),
        ("model,a,b,items\nx,.5,.7,900\ny,.6,.2,1200", {"drop": "items"}, [0.5, 0.7]),
        ("Model;A;B\nx;85,123;70.5\ny;80,456;60.5", {"decimal": ","}, [85.123, 70.5]),
        ("Rank,Model,a,b\n1,x,1.5,2\n2,y,3,5\n3,z,7,6", LOWER, [-1.5, -2]),
        ("Model,Slips ?,Why?\np,1,2\nq,4,3", {"lower_is_better": ["Slips ?"]}, [-1, 2]),
        ("Model,Slips ↓,b\np,-1,2\nq,-4,3", {"lower_is_better": False}, [-1, 2]),
        ("We give WER.\n\n|Model|a|b|\n|-|-|-|\n|p|1|2|\n|q|3|5|", LOWER, [-1, -2]),
        ("Model,a,b,Train (s)\np,1.5,2,0.1\nq,3,5,2.2", {"drop": "Train (s)"}, [1.5, 2]),
        ("Model,a,b\np,1,2\nq,DNF,2\nr,3,OOM\ns,5,6", {"missing": ["OOM", "DNF"]}, [1, 2]),
        (
            "name,variant,A,B\nx,small,1,2\nx,big,3,4\ny,small,2,2\ny,big,5,6",
            {"repeated": "mean"},
            [2, 3],
        ),
        (
            "model,task,metric,value\nx,s,em,1\nx,s,f1,2\ny,s,em,3\ny,s,f1,4",
            {"task": ["task", "metric"]},
            [1, 2],
        ),
    ],
)
def test_a_suspicion_is_a_question_whose_answer_works(text, answer, first_row):
    scores = settled(lambda **options: read(text, **options), [answer])
    assert scores.table.iloc[0].tolist() == first_row


def test_one_error_lists_all_the_questions():
    with pytest.raises(ValueError, match="3 questions") as asked:
        case("tables/rows-are-files")
    for argument in ("transpose=True", "transpose=False", "keep='point_", "drop='point_"):
        assert argument in str(asked.value)


def test_a_hint_in_the_files_name_is_a_question(tmp_path):
    (tmp_path / "asr_wer.csv").write_text("model,a,b\nx,1,2\ny,3,5")
    with pytest.raises(Questions, match="name says 'wer'"):
        cv.read_scores("asr_wer.csv")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("plans/06", "folder with its JSON files"),
        ("plans/08a", r"'0\.790\+0\.000' on line 3"),
        ("plans/08b", "'170 ms: 1.06x faster' on line 3"),
        ("plans/15a", "fence"),
        ("plans/15b", "comment"),
    ],
)
def test_a_shape_that_is_not_read_is_refused_with_its_cause(name, message):
    with pytest.raises(ValueError, match=message):
        case(name)


@pytest.mark.parametrize("header", ["{} SE", "{} (stderr)", "{}_se", "{} SEM"])
def test_a_column_of_errors_goes_with_its_task(header):
    a, b = (header.format(task) for task in ("Maths", "Law"))
    scores = read(f"Model,Maths,{a},Law,{b}\nx,61,9,20,0.1\ny,62,8,40,0.2")
    assert scores.errors.to_dict("list") == {"Maths": [9, 8], "Law": [0.1, 0.2]}


def test_errors_survive_decimal_commas_and_merged_repeats():
    assert case("tables/decimal-comma").table.at["Ada", "Mathe"] == 59.7
    merged = case("tables/repeats-with-errors", repeated="mean")
    assert len(merged.table) == len(merged.errors.dropna()) == 12
    errors = read("Model,a\nx,1 ± 3\nx,2 ± 4\ny,5 ± 1\nz,6 ± 1", repeated="mean").errors
    assert errors.at["x", "a"] == pytest.approx(2.5)


def test_sound_utf8_is_never_taken_for_another_encoding():
    text = "|Model|α×Σ|b|\n|-|-|-|\n" + "".join(f"|m{k}|0.{k}1|0.{k}5|\n" for k in range(9))
    assert list(cv.read_scores(io.BytesIO(text.encode())).table) == ["α×Σ", "b"]


@pytest.mark.parametrize(
    ("text", "argument"),
    [
        ("Method,ETH,Hotel\na,0.65 / 1.12,0.35 / 0.66\nb,0.61 / 1.09,0.24 / 0.44", "pairs="),
        ("model,f1,recall,frr\na,.8,.7,.1\nb,.7,.6,.3\nc,.6,.5,.2", "lower_is_better="),
    ],
)
def test_unlike_pairs_and_false_rates_raise_a_question(text, argument):
    with pytest.raises(Questions, match=argument):
        read(text)
