"""The weights of a table's tasks."""

from typing import Any

import numpy as np
import pandas as pd

from ..arguments import Seed, positive
from ..arrays import Floats
from ..labels import match
from ..messages import Advice, Note, Unsettled, counted, listed, raise_doubts
from ..rules.catalogue import BUILT_IN, choose
from ..rules.rule import EVEN, Rule, Settings
from ..weights import LabelledWeights, Weights
from .doubts import about_group_names, about_hidden_copies, about_noise
from .matching import by_task, errors_for, geometry_for
from .scores import Scores, as_scores, canonical
from .weighing import Geometry, Weighing, is_constant

# Times √m. Less lets noisy copies gain and more lets exact ones: see benchmarks/cloning.py.
DEFAULT_RADIUS = 0.22
DEFAULT_LOCALITY = 1.0  # For a rule without balls. Tasks that far apart differ by one unit.
# Tasks have no natural box, so a rule that needs one makes no sense for them.
TASK_RULES = tuple(name for name, rule in BUILT_IN.items() if not rule.needs_box)


def default_length(rule: Rule, models: int) -> float:
    """It depends on the number of models alone, so no clone can shift it."""
    if rule.needs == "distances":
        return DEFAULT_LOCALITY / rule.locality
    radius = DEFAULT_RADIUS * models**0.5
    return 2 * radius if rule.takes_nu else radius  # Then the radii from 0 to α average the same.


class TaskWeights(LabelledWeights):
    """The weights that a `Weighing` gives, in the order of these tasks.

    `explain` asks them for that weighing, which is their `space`. A saved file does not keep it.
    """

    _metadata = [*LabelledWeights._metadata, "space"]  # noqa: RUF012

    def __init__(self, space: Weighing, tasks: pd.Index, notes: list[str]) -> None:
        found, order = space.weights, match(tasks, space.table.columns).order
        super().__init__(
            found.values[order],
            found.error[order],
            labels=tasks,
            method=found.method,
            samples=found.samples,
            converged=found.converged,
            notes=notes,
        )
        self.space = space


def task_weights(
    scores: Any,
    r: float | None = None,
    *,
    rule: Any = "g_r",
    nu: Any = None,
    embeddings: Any = None,
    distances: Any = None,
    groups: Any = None,
    errors: Any = None,
    tol: float | None = None,
    samples: int | None = None,
    seed: Seed = 0,
) -> Weights:
    """Weigh the tasks of a score table so that similar tasks share their weight.

    Parameters
    ----------
    scores : Scores or DataFrame
        Models in rows and tasks in columns, higher being better.
    r : float, optional
        The rule's radius, α, bandwidth or threshold. For m models the default is 0.22·√m for "g_r"
        and twice that for "f_nu". It is 1 for "class_uniform", and ½ for the other rules.
    rule : str or callable, default "g_r"
        "g_r", "f_nu", "class_uniform", "diffusion", "inverse_density", "cluster_average" or
        "uniform". Or your own function from the tasks' points to their weights, as for `Explorer`.
    nu : None, callable or frozen SciPy distribution
        The density of radii for "f_nu", "class_uniform" and "diffusion", as in `f_nu`.
    embeddings : array_like, dict or DataFrame, optional
        Your own point for each task, by name or in column order. It needs `r`.
    distances : array_like or DataFrame, optional
        Your own task × task matrix. It needs `r`, and a built-in rule other than "g_r" and "f_nu".
    groups : dict or Series, optional
        From task to group. Each group gets an equal share, which the rule divides among its
        tasks, and a task in no group is its own. By default those of `scores`; False for none.
    errors : DataFrame, optional
        The scores' standard errors. Tasks that vary no more than these explain become clones of
        each other. By default those of `scores`; False for none.
    tol, samples : optional
        The error wanted, or the effort, as in `g_r`.
    seed : int or numpy.random.Generator, default 0
        Fixes the random choices. Seeded digits may change between releases.

    Returns
    -------
    Weights
        Labelled by task. The order of the table's rows and columns makes no difference.

    Warns
    -----
    UserWarning
        If tasks that hardly agree with any other get a large share, as noise would. Also if two
        tasks seem to be copies, but gaps or a reversed scale set them apart.

    Notes
    -----
    A task's point is its column, centred, in a unit that the table's tasks share. So tasks on
    which the models hardly differ lie together. docs/leaderboards.md has the unit, and its price.

    Examples
    --------
    >>> table = pd.DataFrame({"a": [1, 2, 4], "a again": [1, 2, 4], "b": [4, 1, 2]})
    >>> task_weights(table)
    Weights(a: 0.2500, a again: 0.2500, b: 0.5000; exact)
    - g_r with r = 0.3811, from 3 models.
    """
    checked = as_scores(scores)
    options: dict[str, Any] = {"embeddings": embeddings, "distances": distances, "tol": tol}
    options |= {"groups": groups, "errors": errors, "samples": samples, "seed": seed}
    weights = weigh_tasks(checked, r, rule=rule, nu=nu, **options)
    raise_doubts(weights.notes)
    return weights


def weigh_tasks(
    scores: Scores,
    r: float | None = None,
    *,
    rule: Any = "g_r",
    nu: Any = None,
    embeddings: Any = None,
    distances: Any = None,
    groups: Any = None,
    errors: Any = None,
    tol: float | None = None,
    samples: int | None = None,
    seed: Seed = 0,
) -> TaskWeights:
    """`task_weights`, with its doubts only in the notes."""
    rule = _checked_rule(rule, nu, distances)
    table = canonical(scores.table)
    if embeddings is None and distances is None:
        geometry, notes = _from_scores(scores, table, scores.errors if errors is None else errors)
    else:
        geometry, notes = _from_users(scores, table, embeddings, distances, errors)
        if r is None and rule.length:
            raise Unsettled(
                "Your own embeddings or distances need a radius that is fixed in advance, since "
                "one taken from the tasks would shift when clones are added.",
                Advice("To fix it", {"r": ...}),
            )
    if r is not None and not rule.length:
        notes.append(f"r has no effect on {rule.name}.")
    r = default_length(rule, len(table)) if r is None else positive(r, "r")
    tol = None if tol is None else positive(tol, "tol")

    groups, group_of = scores.groups if groups is None else groups, None
    if groups is not None and groups is not False:
        by_name, doubts = by_task(groups, "groups", scores)
        group_of = tuple(by_name.reindex(table.columns))
        notes += [_about_groups(group_of), *about_group_names(group_of), *doubts]

    settings = Settings(r, nu, tol=tol, samples=samples, seed=seed)
    space = Weighing(table, geometry, group_of, rule, settings)
    if len(negative := table.columns[space.weights.values < -space.weights.error]):
        raise ValueError(
            f"{rule.title} gave a negative weight to {listed(negative, 4)}. A model would then "
            "gain by doing worse there, so the weights of tasks must not be negative."
        )
    with_length = f" with r = {r:.4g}" if rule.length else ""
    title = f"{rule.name}{with_length}, from {counted(len(table), 'model')}."
    doubts = [*about_noise(space), *about_hidden_copies(space)]
    return TaskWeights(space, scores.table.columns, [title, *notes, *space.weights.notes, *doubts])


def _checked_rule(given: Any, nu: Any, distances: Any) -> Rule:
    rule = choose(given)
    if rule.needs_box:
        raise ValueError(
            f"{rule.name} divides a box, and tasks have none. Choose one of {listed(TASK_RULES)}."
        )
    if rule.nu != EVEN:
        evidence = "For tasks, a rule is given by its name alone."
        raise Unsettled(evidence, Advice("To give its density of radii", {"nu": ...}))
    if nu is not None and not rule.takes_nu:
        takers = [name for name in TASK_RULES if BUILT_IN[name].takes_nu]
        raise ValueError(f"nu needs a rule that averages over radii: {listed(takers)}.")
    if distances is not None and rule.needs != "distances":
        takers = [name for name in TASK_RULES if BUILT_IN[name].needs == "distances"]
        raise ValueError(
            f"{rule.name} needs the tasks' points, which distances alone do not fix. Give "
            f"embeddings, or one of the rules {listed(takers)}."
        )
    return rule


def _from_scores(scores: Scores, table: pd.DataFrame, errors: Any) -> tuple[Geometry, list[str]]:
    notes = _remarks(scores.table, scores.raw)
    if errors is None or errors is False:
        return Geometry.from_scores(table.to_numpy(), None), notes
    matched, doubts = errors_for(errors, scores)
    noise = matched.reindex_like(table).to_numpy()
    geometry = Geometry.from_scores(table.to_numpy(), noise)
    return geometry, [*notes, *_about_errors(table.columns, geometry.signal, noise), *doubts]


def _from_users(
    scores: Scores, table: pd.DataFrame, embeddings: Any, distances: Any, errors: Any
) -> tuple[Geometry, list[str]]:
    if embeddings is not None and distances is not None:
        raise ValueError("Give either embeddings or distances, and not both.")
    name, given = ("embeddings", embeddings) if distances is None else ("distances", distances)
    if errors is not None and errors is not False:
        raise ValueError(f"errors move the tasks that are placed by their scores, not your {name}.")
    order = match(table.columns, scores.table.columns).order
    return geometry_for(given, name, scores, order), [f"Used your {name}."]


def _about_groups(group_of: tuple[Any, ...]) -> str:
    alone = group_of.count(None)
    rest = f", {alone} of them a task that was given none" if alone else ""
    said = f"An equal share for each of {len(set(group_of) - {None}) + alone} groups{rest}."
    return Note(said, Advice("To ignore the groups", {"groups": False}), kind="groups")


def _about_errors(tasks: pd.Index, signal: Floats | None, errors: Floats) -> list[str]:
    only_noise = tasks[np.asarray(signal) == 0]
    said = f"By their errors, {len(only_noise)} tasks are only noise, and count as one."
    advice = Advice("To ignore the errors", {"errors": False})
    notes: list[str] = [Note(said, advice, kind="errors", subjects=only_noise)]
    unknown = tasks[np.isnan(errors).all(axis=0)]
    if len(unknown):
        notes.append(f"No errors are known for {listed(unknown, 4)}: taken as exact.")
    return notes


def _remarks(table: pd.DataFrame, raw: pd.DataFrame) -> list[str]:
    values = table.to_numpy()
    signs = raw.to_numpy() if raw.shape == table.shape else values
    remarks = {
        "Gaps count as the mean of the task in {}.": np.isnan(values).any(axis=0),
        "No score varies in {}, so we place that at the origin.": is_constant(values),
        "Flipped {}, where lower is better.": ((signs == -values) & (values != 0)).any(axis=0),
    }
    return [text.format(listed(table.columns[hit])) for text, hit in remarks.items() if hit.any()]
