"""Two labelled things meet by label, wherever they meet."""

import operator

import numpy as np
import pandas as pd
import polars as pl
import pytest
from helpers import close
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import cloneviz as cv

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
W = cv.Weights({"a": 0.1, "b": 0.2, "c": 0.7})
S = pd.Series({"c": 100, "a": 1, "b": 10})
FRAME = pd.DataFrame([S, 2 * S])


def test_products_from_either_side():
    close([W @ S, S @ W, S.dot(W), W @ dict(S)], [72.1] * 4)
    close([FRAME @ W, FRAME.dot(W), W @ FRAME.T], [[72.1, 144.2]] * 3)
    for product in (FRAME * W, W * FRAME, FRAME.mul(W), FRAME.T.mul(W, axis=0).T):
        close(product.loc[0, list("abc")], [0.1, 2, 70])
    assert S.to_frame().assign(w=W)["w"].to_dict() == {"c": 0.7, "a": 0.1, "b": 0.2}


@pytest.mark.parametrize("name", ["add", "sub", "mul", "truediv", "pow", "lt", "le", "gt", "ge"])
def test_an_operator_gives_what_it_would_for_a_series(name):
    operation, small, ours = getattr(operator, name), S / 150, W.to_series()[S.index]
    assert operation(W, small).to_dict() == operation(ours, small).to_dict()
    assert operation(small, W).to_dict() == operation(small, ours).to_dict()


def test_a_mismatch_is_never_silent():
    other = S.rename({"c": "C"})
    for meet in (
        lambda: W * other,
        lambda: other @ W,
        lambda: other.to_frame().T * W,
        lambda: W - cv.Weights(other),
    ):
        with pytest.raises(ValueError, match=r"only one side has '[cC]'"):
            meet()
    with pytest.raises(ValueError, match="not aligned"):
        FRAME.add_prefix("task ") @ W
    with pytest.raises(ValueError, match="Several elements are labelled 'a'"):
        S @ cv.Weights([1, 2, 3], labels="aab")
    with pytest.raises(KeyError, match=r"\[1\] not in index"):
        cv.Weights({5: 0.1, 0: 0.9})[[0, 1]]


def test_what_has_no_labels_goes_by_position():
    bare = cv.Weights([0.1, 0.2, 0.7])
    close([bare @ S, S @ bare, W @ pd.Series([100, 1, 10]), W @ [100, 1, 10]], [17.2] * 4)
    close(bare * pd.Series([100, 1, 10], [2, 0, 1]), [10, 0.2, 7])
    close(W[np.argsort(-W.values)], [0.7, 0.2, 0.1])
    close(W[np.array([[0, 1], [2, -1]])], [[0.1, 0.2], [0.7, 0.7]])


def test_whole_numbers_are_labels_in_a_list_as_they_are_alone():
    weights = cv.g_r({2: 0, 0: 0.1, 1: 9}, 1)
    assert weights[[1]].tolist() == [weights[1]] == [weights.values[2]]
    close(weights[pd.Series([False, True, True])], weights.values[[0, 2]])


def test_copies_and_errors_keep_their_labels():
    estimate = cv.Weights(S, error=pd.Series({"a": 0.1, "b": 0.2, "c": 0.3}))
    for weights in (estimate, cv.Weights(estimate)):
        assert (weights.labels, weights.error.tolist()) == (("c", "a", "b"), [0.3, 0.1, 0.2])
    close(cv.Weights(estimate, labels="abc"), [1, 10, 100])
    close(cv.Weights(estimate, labels="xyz"), [100, 1, 10])


def test_matching_takes_linear_time():
    class Counting(int):
        comparisons = 0
        __hash__ = int.__hash__

        def __eq__(self, other):
            Counting.comparisons += 1
            return int(self) == int(other)

    ours, theirs = (cv.Weights({Counting(k): k for k in range(1, 2001)[::way]}) for way in (1, -1))
    assert not (ours - theirs).any()
    assert Counting.comparisons < 3 * 2000


def shuffled(data, thing):
    """With its rows, and its columns if it has any, in an order that Hypothesis draws."""
    for axis, labels in enumerate(thing.axes):
        thing = thing.take(data.draw(st.permutations(range(len(labels)))), axis=axis)
    return thing


NAMES = st.sampled_from([list("pqrst"), list(range(5)), [("x", k) for k in range(5)]])


@given(st.data(), NAMES)
def test_shuffling_labelled_points_changes_nothing(data, names):
    points = pd.DataFrame(np.random.default_rng(1).random((5, 2)), pd.Series(names))
    distances = pd.DataFrame(cdist(points, points), points.index, points.index)
    for weigh, given_input in [
        (lambda x: cv.g_r(x, 0.4), points),
        (lambda x: cv.g_r(x.sort_index(axis=1), 0.4, method="sobol", seed=0), points),
        (lambda x: cv.graph_weights(x, 1, hops=1), points),
        (lambda x: cv.class_uniform(x, 1, metric="precomputed"), distances),
    ]:
        weights, again = weigh(given_input), weigh(shuffled(data, given_input))
        close(weights - again, [0] * 5)
        close(again[points.index], weights)
        close(shuffled(data, points[0]) @ again, points[0].to_numpy() @ weights.values)


@settings(max_examples=20)
@given(st.data(), NAMES)
def test_shuffling_a_table_or_what_goes_with_it_changes_nothing(data, names):
    rng, tasks = np.random.default_rng(2), pd.Index(names, tupleize_cols=False)
    table = pd.DataFrame(rng.uniform(0.3, 0.9, (5, 5)), tasks, tasks)
    points = pd.DataFrame(rng.random((5, 1)), tasks)
    inputs = {
        "table": table,
        "errors": table * rng.uniform(0, 0.1, (5, 5)),
        "groups": pd.Series(list("xxxyy"), tasks),
        "chance": pd.Series(rng.uniform(0, 0.3, 5), tasks),
        "points": points,
        "distances": pd.DataFrame(cdist(points, points), tasks, tasks),
        "column": pd.Series(rng.random(5), tasks),
    }

    def results(table, errors, groups, chance, points, distances, column):
        weights = cv.task_weights(table, errors=errors, groups=groups)
        why = cv.explain(table, weights, chance=chance)
        return [
            weights[tasks],
            cv.task_weights(table, 0.2, embeddings=points)[tasks],
            cv.task_weights(table, 0.5, rule="diffusion", distances=distances)[tasks],
            cv.leaderboard(table, weights=column, chance=chance)["score"].reindex(tasks),
            (table @ weights).reindex(tasks),
            why.proposed(column, group="x").taken_from.reindex(tasks),
            why.model(names[0]).reindex(tasks),
        ]

    close(results(**{name: shuffled(data, x) for name, x in inputs.items()}), results(**inputs))


def test_validate_finds_the_true_weights_by_label():
    points = pd.DataFrame({"x": [0, 0.5, 9]}, list("abc"))
    truths = [dict(cv.g_r(points, 1).to_series().iloc[::-1]), cv.g_r(points.iloc[::-1], 1)]
    scenes = {f"{k}": (points, 1, truth) for k, truth in enumerate(truths)}
    assert cv.validate(lambda p, r, **effort: cv.g_r(p, r), scenes=scenes, samples=[99]).passed
    with pytest.raises(ValueError, match="only one side has 'c'"):
        cv.validate(print, scenes={"typo": (points, 1, {"a": 0.3, "b": 0.3, "C": 0.4})})


def test_a_polars_frame_is_read_by_rows():
    columns = {"x": [0, 1, 5, 9], "y": [0, 0, 1, 3]}
    close(cv.g_r(pl.DataFrame(columns), 1), cv.g_r(pd.DataFrame(columns), 1), 0)
    named = pl.DataFrame({"name": list("abcd")} | columns)
    assert cv.g_r(named, 1).labels == tuple("abcd")
    assert cv.leaderboard(named).index[0] == "d"


def test_repeated_tasks_keep_their_own_errors_and_share_a_group_and_a_chance():
    # The second "a" has the higher scores, so it is the first "a" that gets a number.
    table = pd.DataFrame(
        np.random.default_rng(0).uniform(0.3, 0.5, (6, 4)) + np.array([0, 0.4, 0, 0]),
        columns=list("aabc"),
    )
    errors, apart = 0 * table + [1, 0, 0, 0], table.set_axis(list("xybc"), axis=1)
    expected = cv.task_weights(apart, errors=errors.set_axis(apart.columns, axis=1))
    close(cv.task_weights(table, errors=errors), expected)
    close(cv.task_weights(cv.Scores(table, table, errors=errors)), expected)
    assert sum(cv.task_weights(table, groups={"a": 1, "b": 2, "c": 2}).values[:2]) == 0.5
    expected = cv.leaderboard(apart, chance={"x": 0.25, "y": 0.25})
    close(cv.leaderboard(table, chance={"a": 0.25}), expected)
    with pytest.raises(ValueError, match="Several elements are labelled 'a'"):
        cv.task_weights(table, errors=errors.iloc[:, ::-1])


def test_a_proposed_tasks_misspelt_models_are_a_doubt():
    table = pd.DataFrame(np.random.default_rng(0).random((5, 3)), list("vwxyz"))
    with pytest.warns(UserWarning, match="names 'Z', which the table lacks, and not 'z'"):
        cv.explain(table).proposed(table[0].rename({"z": "Z"}))


def test_models_may_be_named_by_several_levels():
    table = pd.DataFrame(
        np.random.default_rng(0).random((4, 3)), pd.MultiIndex.from_product([["x", "y"], [0, 1]])
    )
    assert cv.explain(table).model(("x", 0)).name == ("x", 0)
    assert len(cv.explain(table).plot(("x", 0)).axes) == 1
    assert len(cv.LeaderboardExplorer(table, tab="why").rankings) == 4


@pytest.mark.filterwarnings("ignore:.*of the weight goes to")
def test_copies_that_gaps_or_a_reversed_scale_set_apart_are_doubted():
    table = cv.load_example("bbh").table
    task = table["Navigate"]
    copies = {
        f"copy {k}": task.mask(np.random.default_rng(k).random(len(task)) < 0.3) for k in range(5)
    }
    with pytest.warns(UserWarning, match="'(copy .|Navigate)'.*gaps set them apart.*fill the gaps"):
        cv.task_weights(table.assign(**copies))
    with pytest.warns(UserWarning, match="each other's reverse.*negate it"):
        cv.task_weights(table.assign(errors=100 - task))


def test_slips_that_gave_puzzling_messages():
    assert cv.g_r([0, 1], np.float32(1))[0] == 0.5
    with pytest.raises(ValueError, match="'b' is all zeros"):
        cv.class_uniform({"a": (1, 0), "b": (0, 0)}, 1, metric="cosine")


def test_weights_become_a_row_or_a_column_by_label():
    series, table, rows = 0.0 * S, pd.DataFrame({"w": 0.0}, S.index), 0.0 * FRAME
    series[list(W.labels)] = W
    rows.loc["w"] = W
    table.loc[:, "w"] = W
    table.loc[:, "new"] = W
    table["plain"] = W
    for found in (
        series,
        rows.loc["w"],
        pd.DataFrame({"s": S, "w": W})["w"],
        *map(table.get, table),
    ):
        assert found.to_dict() == {"a": 0.1, "b": 0.2, "c": 0.7}


@pytest.mark.parametrize(
    "same",
    [
        lambda w: w / sum(w),
        lambda w: w / w.sum(),
        lambda w: 2 * w / 2,
        lambda w: abs(-w),
        lambda w: np.sqrt(w**2),
        lambda w: (w + w) / 2,
        lambda w: w * np.ones(3),
        lambda w: np.ones(3) * w,
        lambda w: w * dict.fromkeys("CBA", 1),
        lambda w: w[w > 0],
        lambda w: w[["B", "C", "A"]],
        lambda w: w[[1, 2, 0]],
        lambda w: w[::-1],
        lambda w: w.round(5).sort_values(),
    ],
)
def test_labels_travel_through_arithmetic(same):
    weights = cv.g_r({"A": 0, "B": 0, "C": 9}, 1)
    close(pd.DataFrame({"C": [100], "A": [0], "B": [20]}) @ same(weights), [55])


def test_masks_and_samples_go_by_label():
    assert list(FRAME.loc[:, W > 0.3]) == ["c"]
    assert W[max(W) == W].to_dict() == {"c": 0.7}
    assert W[W != 0.7].to_dict() == {"a": 0.1, "b": 0.2}
    only_b = cv.Weights({"a": 0, "b": 1, "c": 0})
    assert list(S.groupby([0, 0, 0]).sample(weights=only_b, random_state=0).index) == ["b"]


def test_a_default_index_is_a_set_of_labels_too():
    frame = pd.DataFrame({"x": [9, 0, 0]})
    weighed = frame.sort_values("x").assign(w=cv.g_r(frame, 1))
    assert weighed["w"].tolist() == [0.25, 0.25, 0.5]


def test_a_table_with_repeated_tasks_does_not_guess_which_weight_is_whose():
    table = pd.DataFrame([[1, 2, 9], [2, 1, 4], [4, 5, 1]], columns=list("aab"))
    with pytest.raises(ValueError, match="not aligned"):
        table @ cv.task_weights(table)


def test_a_polars_frame_meets_weights_by_its_column_names():
    frame = pl.DataFrame(FRAME.to_dict("list"))
    close(frame @ W, [72.1, 144.2])
    close((W * frame)[0], [70, 0.1, 2])


def test_a_polars_frame_can_be_the_reference():
    columns = {"x": [0, 1, 5, 9], "y": [0, 0, 1, 3]}
    table, reference = pd.DataFrame(columns), pl.DataFrame(columns)
    expected = cv.leaderboard(table, by="percentile")
    close(cv.leaderboard(table, by="percentile", reference=reference), expected)


def test_an_array_without_axes_is_one_key():
    assert W[np.array(1)] == 0.2


def test_a_proposed_task_that_leaves_out_models_is_a_doubt():
    table = pd.DataFrame(np.random.default_rng(0).random((5, 3)), list("vwxyz"))
    why = cv.explain(table)
    with pytest.warns(UserWarning, match="no value for 'z', so those count as gaps"):
        weight = why.proposed(table[0].drop("z")).weight
    assert weight == why.proposed(table[0].mask(table.index == "z")).weight


def test_a_proposed_embedding_meets_the_others_by_the_names_of_its_coordinates():
    table = pd.DataFrame({"a": [1, 2, 4], "b": [4, 1, 2]})
    places = pd.DataFrame({"x": [0, 20], "y": [9, 0]}, table.columns)
    why = cv.explain(table, r=1, embeddings=places)
    close(why.proposed(places.loc["a", ["y", "x"]]).weight, 0.25)


def test_rows_that_are_series_meet_by_the_names_of_their_coordinates():
    points = {"a": pd.Series({"x": 0, "y": 9}), "b": pd.Series({"y": 9, "x": 0}), "c": S[:2] * 0}
    with pytest.raises(ValueError, match="same labels"):
        cv.g_r(points, 1)
    points["c"] = pd.Series({"x": 9, "y": 0})
    close(cv.g_r(points, 1), [0.25, 0.25, 0.5])
