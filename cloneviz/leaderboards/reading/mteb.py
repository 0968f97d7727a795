"""The files of MTEB, from before and after version 1.11."""

import json
import re
import statistics
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ...messages import Advice, Note, counted, listed
from ...tables.formats import decode
from .options import Options
from .runs import (
    ANOTHER_METRIC,
    Document,
    Gathered,
    Remark,
    Runs,
    by_task_and_model,
    check_choice,
    is_number,
    without_dropped,
)

OPTIONS = {"split", "languages"}
ABOUT_MODEL = "model_meta.json"
NO_REVISION = ("no_revision_available", "external")
# An old file may have no main score. These are the usual metrics, with the most telling first.
USUAL = ("ndcg_at_10", "v_measure", "max.ap", "cos_sim.spearman", "cos_sim.ap", "map", "accuracy")
SPLITS = ("test", "dev", "devtest", "validation", "train")

# The next three tables follow the definitions of the tasks in mteb 2.28.3. First come the tasks
# whose published files often hold more splits than MTEB counts, each with the split that it does.
ONLY_SPLIT = {"MSMARCO": "dev"} | dict.fromkeys(
    (
        *("DBPedia", "FEVER", "FiQA2018", "HotpotQA", "NFCorpus", "QuoraRetrieval", "SciFact"),
        *("EmotionClassification", "SprintDuplicateQuestions", "STSBenchmark"),
    ),
    "test",
)
SCORED_ON_TRAIN = re.compile(r"(SIB200|UkrFormality)Classification|ChemHotpotQARetrieval|MSMARCOv2")
PARTS_OF = {
    "CQADupstackRetrieval": r"CQADupstack[A-Z]\w+Retrieval",
    "CQADupstackRetrieval-Fa": r"CQADupstack[A-Z]\w+Retrieval-Fa",
    "CQADupstackRetrieval-PL": r"CQADupstack-\w+-PL",
    "CQADupstack-NL": r"CQADupstack[A-Z]\w+-NL",
    "SynPerChatbotConvSAClassification": r"SynPerChatbotConvSA(?!Tone|Classification)[A-Z][a-z]+",
    "VisualSTS17Eng": "STS17MultilingualVisualSTS",
    "VisualSTS17Multilingual": "STS17MultilingualVisualSTS",
    "VisualSTS-b-Eng": "STSBenchmarkMultilingualVisualSTS",
    "VisualSTS-b-Multilingual": "STSBenchmarkMultilingualVisualSTS",
}

OTHER_SPLITS = (Advice("To choose the splits", {"split": ...}),)
EMPTY = Remark("no score", "No file has a score, in the languages wanted, for")
AVERAGED = Remark(
    "split",
    "Averaged several splits, as MTEB does, although a benchmark may count fewer of them, on",
    OTHER_SPLITS,
)
UNCOUNTED = Remark(
    "differs from tool",
    "MTEB's get_score() averages all of a file's splits. Left out those that its leaderboard does "
    "not usually count, or that some models lack, on",
    OTHER_SPLITS,
)
CROSSED = Remark(
    "differs from tool",
    "MTEB can count a subset if just one of its languages is wanted. Left out such subsets on",
    (Advice("To count them, name their other languages too", {"languages": ...}),),
)
REVISIONS = Remark("rerun", "Of several revisions, took a named one from the newest MTEB, on")
GUESSED = Remark("usual metric", "Old files have no main score, so the usual metric stands in on")
OTHER_DATA = Remark("unlike data", "The models were run on different revisions of the data of")
LACKING = Remark("gaps", "The models that lack the chosen split or metric have a gap on")
VERSIONS = Remark("two versions", "Both a task and its .v2 count as tasks, in the case of")
UNEVEN = Remark(
    "unlike subsets",
    "Where MTEB would leave a gap, only what the models have in common counts here. They were run "
    "on different subsets of",
    (
        Advice("To choose the languages", {"languages": ...}),
        Advice("To leave out a task or a model", {"drop": ...}),
    ),
    True,
)

# MTEB's files use codes of three letters, but old files and many users have codes of two.
_PAIRS = (
    "af:afr am:amh ar:ara ar:arb az:aze bg:bul bn:ben ca:cat cs:ces cy:cym da:dan de:deu el:ell "
    "en:eng es:spa et:est eu:eus fa:fas fi:fin fr:fra gu:guj he:heb hi:hin hr:hrv hu:hun hy:hye "
    "id:ind is:isl it:ita ja:jpn jv:jav ka:kat km:khm kn:kan ko:kor lt:lit lv:lav ml:mal mn:mon "
    "mr:mar ms:msa my:mya nb:nob nl:nld nn:nno no:nor pl:pol pt:por ro:ron ru:rus sk:slk sl:slv "
    "sq:sqi sr:srp sv:swe sw:swa ta:tam te:tel th:tha tl:tgl tr:tur uk:ukr ur:urd vi:vie yo:yor "
    "zh:cmn zh:zho"
)
SAME_LANGUAGE = {frozenset(pair.split(":")) for pair in _PAIRS.split()}


class Entry(NamedTuple):
    """The metrics of one subset of one split."""

    split: str
    subset: str
    languages: tuple[str, ...]
    metrics: dict[str, Any]


class TaskResult(NamedTuple):
    """One model's run on one task."""

    standing: tuple[Any, ...]  # Of several runs, the one with the greatest standing is taken.
    entries: list[Entry]
    dataset: str


Cells = dict[tuple[str, str], float]  # The scores of a run, by split and subset.


def wrote(content: dict[str, Any]) -> bool:
    return {"task_name", "scores"} <= set(content) or bool(
        {"mteb_dataset_name", "mteb_version"} & set(content)
    )


def slimmed(content: Any) -> Any:
    """Remove the scores of each experiment, which in a large folder would fill the memory."""
    with suppress(TypeError, AttributeError, LookupError):
        for entry in (x for split in content["scores"].values() for x in split):
            entry.pop("scores_per_experiment", None)
    return content


def gather(documents: list[Document], options: Options) -> Gathered:
    found = Gathered()
    main = [x for x in documents if x.path.parent.parent.name != "experiments"] or documents
    if count := len(documents) - len(main):
        evidence = f"Left out {counted(count, 'file')} under experiments/, as MTEB does."
        found.notes.append(Note(evidence, kind="skipped files"))
    model_in = cache(lambda folder: _model(folder, options.encoding))
    runs = by_task_and_model(found.parse_each(main, lambda x: _file(x, *model_in(x.path.parent))))
    _count_aggregates_once(found, runs, options)
    runs = without_dropped(runs, options.keep, options.drop)
    _check_choices(found, runs, options)
    for task, by_model in runs.items():
        _take(found, task, by_model, options)
        if f"{task}.v2" in runs:
            found.remark(VERSIONS, task)
    return found


def _count_aggregates_once(found: Gathered, runs: Runs[TaskResult], options: Options) -> None:
    """Where a task lies beside its parts, keep it or them, whichever more models have."""
    for whole, pattern in PARTS_OF.items():
        parts = [task for task in runs if re.fullmatch(pattern, task)]
        if whole not in runs or not parts:
            continue
        is_fuller = len(runs[whole]) >= min(len(runs[part]) for part in parts)
        keeps_whole = set(parts).isdisjoint(options.keep) and (is_fuller or whole in options.keep)
        unused = parts if keeps_whole else [whole]
        for task in unused:
            del runs[task]
        evidence = (
            f"MTEB computes {whole!r} from {counted(len(parts), 'other task')} here. "
            f"Left out {listed(unused, 2)}, so that nothing counts twice."
        )
        advice = Advice("To choose the other way", {"keep": unused})
        found.notes.append(Note(evidence, advice, kind="aggregates", subjects=unused))


def _entries_of(by_model: dict[str, list[TaskResult]]) -> list[Entry]:
    return [entry for runs in by_model.values() for run in runs for entry in run.entries]


def _check_choices(found: Gathered, runs: Runs[TaskResult], options: Options) -> None:
    """Say so if a split, a metric or a language that was asked for selects nothing."""
    entries = [entry for by_model in runs.values() for entry in _entries_of(by_model)]
    splits = {entry.split for entry in entries}
    absent = [x for x in options.split if x not in splits]
    check_choice(found, "split", "split", absent, len(options.split), splits)
    if options.metric:
        metrics = {name for entry in entries for name in _metric_names(entry.metrics)}
        absent = [x for x in options.metric if x not in metrics]
        check_choice(found, "metric", "metric", absent, len(options.metric), metrics)
    codes = {code for entry in entries for code in entry.languages}
    subsets = {entry.subset for entry in entries}
    absent = [
        name
        for name in options.languages
        if name not in subsets and not any(_selects(name, code) for code in codes)
    ]
    check_choice(found, "languages", "language", absent, len(options.languages), codes)


def _take(
    found: Gathered, task: str, by_model: dict[str, list[TaskResult]], options: Options
) -> None:
    """Enter each model's mean over the splits and subsets that all of the models have."""
    entries = _entries_of(by_model)
    asked = (x for x in options.metric if any(is_number(_lookup(y.metrics, x)) for y in entries))
    metric = next(asked, None)
    scored = {
        model: [(run, _cells(run, metric, options.languages)) for run in runs]
        for model, runs in by_model.items()
    }
    counts: Counter[str] = Counter()
    for pairs in scored.values():
        counts.update({split for _, cells in pairs for split, _ in cells})
    if not counts:
        found.remark(EMPTY, task)
        return
    splits = _splits(task, counts, options)

    # A model takes part if it has the first of the splits, which is the one that most models have.
    taken: dict[str, Cells] = {}
    chosen = []
    for model, pairs in scored.items():
        found.scores[model, task] = float("nan")
        if having := [pair for pair in pairs if any(split == splits[0] for split, _ in pair[1])]:
            run, cells = max(having, key=lambda pair: pair[0].standing)
            chosen.append(run)
            taken[model] = {key: score for key, score in cells.items() if key[0] in splits}
        if len(having) > 1:
            found.remark(REVISIONS, task, f"({model})")
    offered = [frozenset(cells) for cells in taken.values()]
    common = frozenset.intersection(*offered) or max(offered, key=offered.count)
    for model, cells in taken.items():
        if common <= set(cells):
            found.scores[model, task] = statistics.fmean(cells[key] for key in common)

    used = sorted({split for split, _ in common})
    if metric:
        found.remark(Remark("metric", f"Took {metric!r} for", (ANOTHER_METRIC,)), task)
    elif any("main_score" not in entry.metrics for run in chosen for entry in run.entries):
        found.remark(GUESSED, task)
    if len(used) > 1:
        found.remark(AVERAGED, task, f"({', '.join(used)})")
    else:
        found.remark(Remark("split", f"Took the split {used[0]!r} for", OTHER_SPLITS), task)
    if (unused := sorted(set(counts) - set(used))) and not set(options.split) & set(used):
        found.remark(UNCOUNTED, task, f"({', '.join(unused)})")
    # It is common, and does no harm, that only some models have a spare split such as "dev".
    if any(
        split in used or split not in SPLITS for cells in offered for split, _ in cells - common
    ):
        found.remark(UNEVEN, task)
    if any(_wanted(entry, options.languages) == {True, False} for entry in entries):
        found.remark(CROSSED, task)
    if len({run.dataset for run in chosen} - {""}) > 1:
        found.remark(OTHER_DATA, task)
    if len(taken) < len(by_model):
        found.remark(LACKING, task)


def _splits(task: str, counts: Counter[str], options: Options) -> list[str]:
    """Choose the splits to average, and put first the one that most models have."""
    if asked := [split for split in options.split if split in counts]:
        splits = asked
    elif ONLY_SPLIT.get(task) in counts:
        splits = [ONLY_SPLIT[task]]
    elif SCORED_ON_TRAIN.fullmatch(task):
        splits = list(counts)
    else:
        splits = [split for split in counts if split != "train"] or ["train"]
    place = {split: k for k, split in enumerate(SPLITS)}
    return sorted(splits, key=lambda x: (-counts[x], place.get(x, len(place)), x))


def _cells(run: TaskResult, metric: str | None, wanted: tuple[str, ...]) -> Cells:
    cells = {}
    for entry in run.entries:
        names = (metric,) if metric else _main_metrics(entry.metrics)
        values = (_lookup(entry.metrics, name) for name in names)
        value = next((x for x in values if x is not None), None)
        if is_number(value) and all(_wanted(entry, wanted)):
            cells[entry.split, entry.subset] = value
    return cells


def _wanted(entry: Entry, wanted: tuple[str, ...]) -> set[bool]:
    """Say of the subset's languages whether they are wanted. A mixed answer holds both values."""
    if not wanted or entry.subset in wanted:
        return {True}
    return {any(_selects(name, code) for name in wanted) for code in entry.languages}


def _main_metrics(metrics: dict[str, Any]) -> tuple[str, ...]:
    if "main_score" in metrics:
        return ("main_score",)
    is_bitext_mining = {"precision", "recall", "f1"} <= set(metrics)
    return ("f1",) if is_bitext_mining else USUAL


def _lookup(metrics: Any, name: str) -> Any:
    """Find a metric. Old files nest some, so "cos_sim.ap" may be the "ap" under "cos_sim"."""
    if name in metrics:
        return metrics[name]
    outer, _, inner = name.partition(".")
    return metrics[outer].get(inner) if isinstance(metrics.get(outer), dict) else None


def _metric_names(metrics: dict[str, Any]) -> list[str]:
    nested = [f"{k}.{inner}" for k, x in metrics.items() if isinstance(x, dict) for inner in x]
    return [name for name in (*metrics, *nested) if is_number(_lookup(metrics, name))]


def _model(folder: Path, encoding: str | None) -> tuple[str, str]:
    """Find the name and the revision of the model whose files are in this folder."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        about = json.loads(decode((folder / ABOUT_MODEL).read_bytes(), encoding))
        if about["name"]:
            return str(about["name"]), str(about.get("revision") or folder.name)
    name, outer = folder.name, folder.parent.name
    is_revision = name in NO_REVISION or re.fullmatch(r"[\da-f]{7,40}|main|v?\d+", name)
    if is_revision or ("__" in outer and "__" not in name):
        return outer.replace("__", "/"), name
    return name.replace("__", "/"), NO_REVISION[0]


def _file(document: Document, model: str, revision: str) -> tuple[str, str, TaskResult]:
    content = document.content
    task = str(content.get("task_name") or content.get("mteb_dataset_name") or document.path.stem)
    entries = [
        Entry(split, subset, _codes(subset, metrics.get("languages")), metrics)
        for split, subset, metrics in _subsets(content)
    ]
    version = [int(x) for x in re.findall(r"\d+", str(content.get("mteb_version")))[:3]]
    date = content["date"] if is_number(content.get("date")) else 0
    standing = (bool(version), revision not in NO_REVISION, version, date, revision)
    return task, model, TaskResult(standing, entries, str(content.get("dataset_revision") or ""))


def _subsets(content: dict[str, Any]) -> list[tuple[str, str, dict[str, Any]]]:
    """List the split, the name and the metrics of each subset."""
    if "scores" in content:
        splits = content["scores"].items()
        return [(k, str(x.get("hf_subset", "default")), x) for k, found in splits for x in found]
    subsets = []  # Before version 1.11 the splits are at the top, and may have no subsets.
    for split, found in content.items():
        if not isinstance(found, dict):
            continue
        if any(_lookup(found, name) is not None for name in ("main_score", "f1", *USUAL)):
            subsets.append((split, "default", found))
        else:
            subsets += [(split, name, x) for name, x in found.items() if isinstance(x, dict)]
    return subsets


def _codes(subset: str, stated: Iterable[str] | None) -> tuple[str, ...]:
    """List a subset's languages. An old file has only its name, such as "en-de" or "zh-CN"."""
    if stated:
        return tuple(map(str, stated))
    return () if subset == "default" else tuple(re.findall(r"\b[a-z]+\b", subset)) or (subset,)


def _selects(wanted: str, code: str) -> bool:
    """Whether a name selects a code. Both "en" and "eng" select "eng-Latn", but "e" does not."""
    language = code.partition("-")[0]
    if "-" in wanted and "-" not in code:  # An old file names no script, so any will do.
        wanted = wanted.partition("-")[0]
    return wanted in (code, language) or frozenset((wanted, language)) in SAME_LANGUAGE
