"""Settings for the tests, the doctests and the notebooks alike."""

import os

import matplotlib.font_manager
import pytest
from hypothesis import settings

# Neither a progress bar nor a first build of the font cache may show up in a notebook's output.
os.environ["TQDM_DISABLE"] = "1"
matplotlib.use("Agg")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    import matplotlib.pyplot as plt

    monkeypatch.chdir(tmp_path)
    yield
    plt.close("all")


@pytest.fixture(autouse=True)
def cv_in_every_example(doctest_namespace):
    import cloneviz

    doctest_namespace["cv"] = cloneviz


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.suffix in (".ipynb", ".md") or item.path.parent.name == "browser":
            item.add_marker(pytest.mark.slow)
