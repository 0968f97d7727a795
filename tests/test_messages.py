import pytest
from helpers import TWO_CLUSTERS

import cloneviz as cv
from cloneviz import messages as progress


def test_a_long_run_shows_a_bar_and_can_be_interrupted(monkeypatch, capsys):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.delenv("TQDM_DISABLE")
    monkeypatch.setattr(progress, "SECONDS_BEFORE_SHOWING", 0)
    monkeypatch.setattr("tqdm.tqdm.update", interrupt)
    with pytest.raises(KeyboardInterrupt):
        cv.g_r(TWO_CLUSTERS, 1, method="sobol", samples=2**20)
    assert "sampling" in capsys.readouterr().err


def test_a_warning_points_at_the_callers_line(monkeypatch):
    monkeypatch.setattr("cloneviz.sampling.estimator.MOST_SAMPLES", 1024)
    table = cv.load_example("glue")
    with pytest.warns(UserWarning, match="out of reach") as caught:
        cv.task_weights(table, tol=1e-12)
        cv.single_weight([0, 1], 1, 0, tol=1e-12)
    assert [warning.filename for warning in caught] == [__file__] * 2
