"""Explanations, held to weighing and ranking again from scratch."""

import numpy as np
import pandas as pd
import pytest
from helpers import DATA, close

import cloneviz as cv

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
TABLE = pd.DataFrame(
    np.random.default_rng(1).uniform(20, 80, (7, 5)), list("ABCDEFG"), list("pqrst")
)
PLACES = {"p": (0, 0), "q": (0.4, 0), "r": (0.5, 0.9), "s": (5, 0), "t": (5.1, 0)}
GROUPS = {"p": 1, "q": 1, "r": 1, "s": 2}


def weigh(tasks, **options):
    if "groups" in options:
        options["groups"] = {task: group for task, group in GROUPS.items() if task in tasks}
    return cv.task_weights(
        TABLE[list(tasks)], 1, embeddings={k: PLACES[k] for k in tasks}, **options
    )


@pytest.mark.parametrize(
    "options",
    [{}, {"groups": GROUPS}, {"rule": "class_uniform"}, {"rule": "diffusion", "groups": GROUPS}],
)
def test_dropping_and_proposing_a_task_agree_with_weighing_again(options):
    weights = weigh("pqrst", **options)
    why, before = cv.explain(TABLE, weights, top=3), cv.leaderboard(TABLE, weights=weights)["rank"]
    for task in TABLE:
        rest = weigh([x for x in TABLE if x != task], **options)
        after = cv.leaderboard(TABLE.drop(columns=task), weights=rest)["rank"]
        moved = (after - before)[(after <= 3) | (before <= 3)].abs().max()
        assert why.tasks.loc[task, ["leader", "largest move"]].tolist() == [after.idxmin(), moved]
        proposal = cv.explain(TABLE.drop(columns=task), rest).proposed(
            PLACES[task], group=options.get("groups", {}).get(task)
        )
        close([proposal.weight, proposal.taken_from.sum()], [weights[task]] * 2)


@pytest.mark.parametrize("rule", ["class_uniform", "diffusion"])
def test_without_voters_a_task_shares_what_the_others_gain_by_its_going(rule):
    """Two clones and a lone task: the clone that stays gains 1/4, and the lone one nothing."""
    places = {"p": 0, "q": 0, "r": 9}
    why = cv.explain(TABLE[list(places)], r=1, rule=rule, embeddings=places)
    close(why.sharing, [[0, 0.25, 0], [0.25, 0, 0], [0, 0, 0.5]])


@pytest.mark.parametrize("rule", ["g_r", "f_nu", "class_uniform", "diffusion", "cluster_average"])
def test_exact_copies_cover_no_more_ground(rule):
    tripled = pd.concat([TABLE, TABLE.add_suffix(" again"), TABLE.add_suffix(" too")], axis=1)
    before, after = (cv.explain(table, rule=rule).effective_tasks for table in (TABLE, tripled))
    assert 1 < before <= 5 + 1e-9
    assert after == pytest.approx(before, rel=0.01)


def test_sharing_and_the_effective_number_use_the_weights_geometry():
    why = cv.explain(TABLE, weigh("pqrst"))
    close(why.sharing, cv.sharing(PLACES, 1))
    close(why.effective_tasks, sum(cell.area for cell in cv.cells(PLACES, 1)) / np.pi)
    assert why.tasks.loc["s", "shares with"] == "t (88%)"
    wider = cv.leaderboard(TABLE, weights=cv.task_weights(TABLE, 4, embeddings=PLACES))
    assert why.radii()[4].to_dict() == wider["rank"].to_dict()


@pytest.mark.parametrize("by", ["mean", "borda", "win_rate", "percentile"])
def test_a_models_parts_add_up(by):
    table, weights = TABLE.mask(TABLE < 23), weigh("pqrst")
    options = {"by": by, "gaps": "available"}
    change = cv.leaderboard(table, weights=weights, **options) - cv.leaderboard(table, **options)
    why = cv.explain(table, weights, **options)
    # The last part is whatever is left. For all who have every task, that must be the same.
    left = [
        change["score"][name] - why.model(name).iloc[:-1].sum() for name in table.dropna().index
    ]
    assert np.ptp(left) < 1e-9


def test_a_tasks_part_is_its_change_of_weight_times_the_models_lead():
    weights = weigh("pqrst")
    expected = (weights.to_series() - 1 / 5) * (TABLE.loc["C"] - TABLE.mean())
    close(cv.explain(TABLE, weights).model("C")[list("pqrst")], expected)


def test_under_the_general_factor_the_parts_follow_the_change_of_score():
    weights = weigh("pqrst")
    why = cv.explain(TABLE, weights, by="g_factor")
    change = why.rankings["weighted score"] - why.rankings["plain score"]
    parts = pd.Series({name: why.model(name).iloc[:-1].sum() for name in TABLE.index})
    assert parts.corr(change) > 0.7


def test_saved_weights_are_explained_only_in_their_own_geometry():
    cv.task_weights(TABLE, 2).save("w.json")
    saved = cv.Weights.load("w.json")
    assert cv.explain(TABLE, saved, r=2).tasks["weight"].sum() == pytest.approx(1)
    with pytest.warns(UserWarning, match="only the models"):
        why = cv.explain(TABLE, saved)
    assert len(why.model("A")) == 6
    with pytest.raises(ValueError, match="geometry"):
        why.radii()


def test_a_proposed_copy_takes_from_its_original():
    why = cv.explain(cv.load_example("glue").table.dropna())
    assert why.proposed(why.scores.table["CoLA"]).taken_from.idxmax() == "CoLA"
    assert (len(why.plot().axes), len(why.plot("T5").axes)) == (2, 1)


NAMES = ["+RAG", "=1+1", "<script>x</script>", "-cmd|' /c'!A0"]


@pytest.mark.parametrize("by", ["mean", "borda", "win_rate", "percentile"])
def test_with_gaps_the_parts_leave_the_same_change_to_every_model(by):
    scores = cv.read_scores(DATA / "tables" / "gaps.csv")
    with pytest.warns(UserWarning, match="hardly agree"):
        why = cv.explain(scores, gaps="available", by=by)
    assert np.ptp([why.model(name).iloc[-1] for name in scores.table.index]) < 1e-9
    if by == "mean":
        assert why.model("M07").iloc[:-1].idxmax() == "Proofs"


def test_dropping_a_task_gives_a_rank_to_a_model_that_lacked_only_that():
    table = pd.DataFrame({"a": [9, 5, 1], "b": [8, 3, 4], "c": [np.nan, 2, 7]}, [*"xyz"])
    assert cv.explain(table).tasks.at["c", "leader"] == "x"


def test_a_task_that_sets_the_unit_moves_the_others_as_it_comes_and_goes():
    table = pd.DataFrame({"a": [50, 54], "b": [50, 53.5], "wide": [50, 58]})
    whole = cv.task_weights(table, 0.6)
    proposal = cv.explain(table[["a", "b"]], r=0.6).proposed(table["wide"])
    assert proposal.weight == pytest.approx(whole["wide"])
    table["c"] = [50, 52.5]
    space, rest = cv.explain(table, r=0.6).space, cv.task_weights(table.drop(columns="wide"), 0.6)
    after = pd.Series(space.without(space.table.columns.get_loc("wide")), space.table.columns)
    assert after[rest.index].tolist() == pytest.approx(rest.tolist(), abs=1e-6)
