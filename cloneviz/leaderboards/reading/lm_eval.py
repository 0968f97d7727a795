"""The files of lm-evaluation-harness, from version 0.2 on."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain
from pathlib import PureWindowsPath
from typing import Any, NamedTuple

from ...messages import Advice, Note, brief, listed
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
from .words import LOWER_METRIC, PERHAPS_LOWER, plain

OPTIONS = {"repeated"}
# The first of these arguments that a run has is the name of its model.
NAMING = ("peft", "delta", "pretrained", "model", "path", "engine", "model_id")
VARIANTS = ("lora_local_path", "gguf_file", "subfolder")  # Each of these makes another model.
HARMLESS = {
    *("batch_size", "max_batch_size", "device", "device_map", "parallelize", "trust_remote_code"),
    *("gpu_memory_utilization", "tensor_parallel_size", "data_parallel_size", "num_concurrent"),
    "revision",  # This one is part of the model's name.
}
PROMPTING = ("gen_kwargs", "system_instruction_sha", "fewshot_as_multiturn", "chat template")
NO_SCORES = {"sample_len", "sample_count", "samples"}
# Lower is better on these, which files from before version 0.4 do not say.
LOWER = {"likelihood_difference", "pct_stereotype", "ter"}

PICK = "Give a list of only the files that you mean."
EMPTY = Remark("no score", "No run has a score for")
BYPASSED = Remark("no score", "Left out runs that only made predictions, and have no score, for")
FAILED = Remark("failed run", "Passed over runs that have no number for the chosen metric, on")
RERUN = Remark("rerun", "Took the newest full run where there were several, on")
UNLIKE = Remark("unlike reruns", "Runs of one model differ in their settings on", (PICK,), True)
PARTIAL = Remark(
    "partial run", "There is only a run on part of the data, made with a limit, on", (PICK,), True
)
UNFAIR = Remark(
    "unlike runs",
    "The models were not run alike on",
    (PICK, Advice("To leave such a task out", {"drop": ...})),
    True,
)
OVERRULED = Remark(
    "differs from tool",
    "The harness marks a measure of error as higher-is-better. It is taken as lower-is-better on",
    (Advice("To choose the directions yourself", {"lower_is_better": ...}),),
)
TWO_PATHS = Remark(
    "two paths",
    "One model may have been run under two paths, and now has a row for each:",
    (Advice("If it is one model", {"repeated": "mean"}),),
    True,
)
MERGED = Remark("merged", "Merged the runs of one model under two paths, as asked:")


class Run(NamedTuple):
    """One model's run on one task."""

    is_full: bool
    time: tuple[float, str]
    values: dict[str, float]  # The keys are metrics, with their filter unless that is "none".
    setup: dict[str, str | None]  # None means that the file does not say.
    higher_is_better: dict[str, bool]


class File(NamedTuple):
    name: str
    revision: str
    variant: str
    runs: dict[str, Run]  # By task.
    parent_of: dict[str, str]
    groups: set[str]


def wrote(content: dict[str, Any]) -> bool:
    has_results = isinstance(content.get("results"), dict) and "config_general" not in content
    return has_results and bool(
        {"versions", "configs", "n-shot", "group_subtasks"} & set(content)
        or "model_args" in str(content.get("config"))
    )


def gather(documents: list[Document], options: Options) -> Gathered:
    found = Gathered()
    files = found.parse_each(documents, _file)
    entries = []
    for model, file in zip(_models(found, files, options), files, strict=True):
        for task, run in file.runs.items():
            if any(metric.partition(",")[0] == "bypass" for metric in run.values):
                found.remark(BYPASSED, task, f"({model})")
            else:
                entries.append((task, model, run))
    all_runs = by_task_and_model(entries)

    parent_of = {task: group for file in files for task, group in file.parent_of.items()}
    groups = set(parent_of.values()).union(*(file.groups for file in files))
    above = {task: _ancestors(task, parent_of) for task in all_runs}
    runs = {
        task: by_model
        for task, by_model in all_runs.items()
        if (task not in groups or task in options.keep)
        and set(options.keep).isdisjoint(above[task])
    }
    if unused := sorted(groups.intersection(all_runs) - set(runs)):
        evidence = (
            f"Left out the groups {listed(unused)}, which would count their tasks twice. The "
            "harness may weight a group's tasks by size, so their plain mean can differ from it."
        )
        advice = Advice("To count a group in place of its tasks", {"keep": ...})
        found.notes.append(Note(evidence, advice, kind="aggregates", subjects=unused))
    runs = without_dropped(runs, options.keep, options.drop)
    found.groups = {task: above[task][-1] for task in runs if above[task]}

    offered = {x for task in runs for run in _runs_on(runs, [task]) for x in _metrics(run)}
    absent = [x for x in options.metric if not any(x in _spellings(metric) for metric in offered)]
    check_choice(found, "metric", "metric", absent, len(options.metric), offered)
    for task, by_model in runs.items():
        if (metric := _metric(by_model, options)) is None:
            found.remark(EMPTY, task)
            continue
        found.remark(Remark("metric", f"Took {brief(metric)} for", (ANOTHER_METRIC,)), task)
        _take(found, task, metric, by_model)
        # Version 0.4.9 gives all groups the same directions, so we ask a group's tasks instead.
        members = (
            [x for x in above if task in above[x] and x not in groups] if task in groups else []
        )
        _direct(found, task, metric.partition(",")[0], _runs_on(all_runs, members or [task]))
    return found


def _runs_on(runs: Runs[Run], tasks: list[str]) -> list[Run]:
    return [run for task in tasks for run in chain(*runs[task].values())]


def _take(found: Gathered, task: str, metric: str, by_model: dict[str, list[Run]]) -> None:
    """Enter each model's score on the task, from its newest full run."""
    taken = []
    bare, comma, way = metric.partition(",")
    for model, runs in by_model.items():
        scored = [run for run in runs if metric in run.values]
        if len(scored) < len(runs):
            found.remark(FAILED, task, f"({model})")
        if not scored:
            found.scores[model, task] = float("nan")
            continue
        run = max(scored, key=lambda x: (x.is_full, x.time))
        taken.append(run)
        found.scores[model, task] = run.values[metric]
        if (error := run.values.get(f"{bare}_stderr{comma}{way}", -1)) >= 0:
            found.errors[model, task] = error
        if len(scored) > 1:
            found.remark(RERUN, task, f"({model})")
        if not run.is_full:
            found.remark(PARTIAL, task, f"({model})")
        if differing := _differing([x for x in scored if x.is_full == run.is_full], run.setup):
            found.remark(UNLIKE, task, f"({model}: {differing})")
    if differing := _differing(taken, ("n-shot", "versions", *PROMPTING)):
        found.remark(UNFAIR, task, f"({differing})")


def _differing(runs: list[Run], settings: Iterable[str]) -> str:
    return ", ".join(x for x in settings if len({run.setup[x] for run in runs} - {None}) > 1)


def _direct(found: Gathered, task: str, metric: str, runs: list[Run]) -> None:
    """Take the task's direction from the files. If they do not say, go by the metric's name."""
    said = {run.higher_is_better[metric] for run in runs if metric in run.higher_is_better}
    if False in said or (not said and _sounds_lower(metric)):
        found.lower.add(task)
    elif metric in LOWER or LOWER_METRIC.fullmatch(plain(metric)):
        # The harness's own list has TER, which is an error rate, the wrong way round.
        found.lower.add(task)
        found.remark(OVERRULED, task, f"({metric})")


def _sounds_lower(metric: str) -> bool:
    return metric in LOWER or any(x.search(plain(metric)) for x in (LOWER_METRIC, PERHAPS_LOWER))


def _metrics(run: Run) -> list[str]:
    return [name for name in run.values if "_stderr" not in name]


def _spellings(metric: str) -> set[str]:
    return {metric, f"{metric},none", metric.partition(",")[0]}


def _metric(by_model: dict[str, list[Run]], options: Options) -> str | None:
    """Choose the metric that was asked for, or else the one that most models have.

    If that leaves a tie, a score comes before a measure of error, and then the first is taken.
    """
    counts: Counter[str] = Counter()
    for runs in by_model.values():
        counts.update(dict.fromkeys(chain(*map(_metrics, runs)), 1))

    def preference(metric: str) -> tuple[int, int, bool]:
        places = (k for k, name in enumerate(options.metric) if name in _spellings(metric))
        is_error = _sounds_lower(metric.partition(",")[0])
        return next(places, len(options.metric)), -counts[metric], is_error

    return min(counts, key=preference, default=None)


def _models(found: Gathered, files: list[File], options: Options) -> list[str]:
    """Name each file's model. A revision or a variant is added only if it tells two apart."""
    revisions, variants = defaultdict(set), defaultdict(set)
    tasks_of: dict[str, set[str]] = defaultdict(set)
    for file in files:
        revisions[file.name].add(file.revision)
        variants[file.name].add(file.variant)
    names = []
    for file in files:
        name = f"{file.name}@{file.revision}" if len(revisions[file.name]) > 1 else file.name
        if file.variant and len(variants[file.name]) > 1:
            name += f" ({file.variant})"
        names.append(name)
        tasks_of[name].update(file.runs)
    for other, first in _other_paths(tasks_of).items():
        if options.repeated == "mean":
            names = [first if name == other else name for name in names]
            found.remark(MERGED, first, f"and {other!r}")
        elif {first, other}.isdisjoint(options.drop):
            found.remark(TWO_PATHS, first, f"and {other!r}")
    return names


def _other_paths(tasks_of: dict[str, set[str]]) -> dict[str, str]:
    """Find names such as /data/finch that may be another path to a model such as acme/finch.

    A shared ending is not enough, because run1/final and run2/final are different models. The two
    must also have no task in common, or be a hub's name and a local path with different tasks.
    """
    by_ending = defaultdict(list)
    for name in sorted(tasks_of, key=lambda x: (_is_local(x), x)):
        by_ending[PureWindowsPath(name).name].append(name)  # This splits at both kinds of slash.
    found = {}
    for first, *others in by_ending.values():
        if not all(map(_is_local, others)):
            continue
        for other in others:
            ours, theirs = tasks_of[first], tasks_of[other]
            if ours.isdisjoint(theirs) or (ours != theirs and not _is_local(first)):
                found[other] = first
    return found


def _is_local(name: str) -> bool:
    return not re.fullmatch(r"(\w[\w.-]*/)?[^/\\]+", name)


def _file(document: Document) -> File:
    path, content = document.path, document.content
    arguments = _settings(content, "model_args")
    stem = re.sub(r"_\d{4}-\d\d-\d\dT.*", "", path.stem)
    name = content.get("model_name") or (path.parent.name if stem == "results" else stem)
    if naming := next((key for key in NAMING if arguments.get(key)), None):
        name = arguments.pop(naming)
    revision = arguments.get("revision") or "main"
    variant = ", ".join(arguments[key] for key in VARIANTS if arguments.get(key))
    setup: dict[str, str | None] = {
        "model_args": str(sorted(x for x in arguments.items() if x[0] not in HARMLESS)),
        "gen_kwargs": str(sorted(_settings(content, "gen_kwargs").items())),
        # Each model has a template of its own, so between models we ask only if one was used.
        "chat template": str(bool(content.get("chat_template_sha"))),
    }
    for key in ("chat_template_sha", "system_instruction_sha", "fewshot_as_multiturn"):
        setup[key] = str(content.get(key) or "")
    runs = {task: _run(document, task, setup) for task in content["results"]}
    groups = set(content.get("groups") or ())
    return File(str(name), revision, variant, runs, _parents(content, groups), groups)


def _settings(content: dict[str, Any], key: str) -> dict[str, str]:
    """Read a part of the configuration that may be a dict, or a text such as "a=1,b=2"."""
    given = (content.get("config") or {}).get(key) or {}
    if isinstance(given, str):
        parts = (part.partition("=") for part in given.split(","))
        given = {name.strip(): value for name, _, value in parts if name.strip()}
    if not isinstance(given, dict):
        raise ValueError(f"Its {key} should be a text or a dict, but is {brief(given)}.")
    return {name: str(value) for name, value in given.items() if value is not None}


def _parents(content: dict[str, Any], groups: set[str]) -> dict[str, str]:
    if subtasks := content.get("group_subtasks"):
        return {task: group for group in subtasks for task in subtasks[group] if task != group}
    found, group = {}, None  # Older files only indent a group's tasks under it.
    for task, values in content["results"].items():
        if not str(values.get("alias", "")).startswith(" "):
            group = task if task in groups else None
        elif group:
            found[task] = group
    return found


def _ancestors(task: str, parent_of: dict[str, str]) -> list[str]:
    """List the task's group, that group's group, and so on."""
    line: list[str] = []
    while task in parent_of and parent_of[task] not in line:
        task = parent_of[task]
        line.append(task)
    return line


def _run(document: Document, task: str, setup: dict[str, str | None]) -> Run:
    content = document.content

    def about(key: str) -> Any:
        return (content.get(key) or {}).get(task)

    config, definition = content.get("config") or {}, about("configs") or {}
    listing = {str(x.get("metric")): x for x in definition.get("metric_list") or ()}
    place = {name: k for k, name in enumerate(listing)}
    written = content["results"][task]
    # From version 0.4 on, every metric has a comma and a filter after its name.
    keys = [x for x in written if "," in x] or [x for x in written if x not in NO_SCORES]
    keys.sort(key=lambda x: place.get(x.partition(",")[0], len(place)))
    values = {x.removesuffix(",none"): written[x] for x in keys if is_number(written[x])}

    # Versions 0.4.0 to 0.4.2 give the directions only in the task's definition.
    stated = [(name, x.get("higher_is_better")) for name, x in listing.items()]
    stated += (about("higher_is_better") or {}).items()
    directions = {name: x for name, x in stated if isinstance(x, bool)}

    sizes = about("n-samples")
    is_full = sizes["effective"] >= sizes["original"] if sizes else not config.get("limit")
    shots = about("n-shot") if "n-shot" in content else config.get("num_fewshot")
    own = {"n-shot": shots, "versions": about("versions")}
    setup = setup | {key: None if x is None else str(x) for key, x in own.items()}
    if definition.get("output_type", "generate_until") != "generate_until":
        setup["gen_kwargs"] = None  # They have no effect on a task that generates no text.
    date = content["date"] if is_number(content.get("date")) else 0
    return Run(is_full, (date, document.path.name), values, setup, directions)
