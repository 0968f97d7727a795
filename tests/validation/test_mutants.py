"""Change a sound estimator mechanically in every small way, and see that `validate` notices."""

import numpy as np
import pytest
from mutants import SOUND, as_function, largest_error, mutants

import cloneviz as cv

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def scenes():
    return cv.reference_scenes()


def is_caught(estimator, scenes):
    """One fault is enough, so the scenes are first tried one by one, with little effort."""
    try:
        quickly = (cv.validate(estimator, scenes={"": x}, samples=[512]) for x in scenes.values())
        return not (all(quickly) and cv.validate(estimator))
    except ValueError:
        return True


def test_the_sound_estimator_passes():
    assert cv.validate(as_function(SOUND))
    assert largest_error(as_function(SOUND)) < 0.002


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_every_mutant_that_changes_the_results_is_caught(scenes):
    found = dict(mutants())
    assert len(found) > 80
    with np.errstate(all="ignore"):
        wrong = {name: x for name, x in found.items() if not largest_error(x) < 0.002}
        assert len(wrong) > 60
        assert [name for name, x in wrong.items() if not is_caught(x, scenes)] == []
