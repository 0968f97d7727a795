import os

import pytest
from lab import find_chromium, running_chromium, running_lab


@pytest.fixture(scope="session")
def chromium():
    if find_chromium() is None:
        reason = "No Chromium on PATH. Install it, or set CHROMIUM to the browser's program."
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    from playwright.sync_api import expect

    expect.set_options(timeout=20_000)
    with running_chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def lab(chromium, tmp_path_factory):
    with running_lab(chromium, tmp_path_factory.mktemp("lab")) as running:
        yield running


@pytest.fixture
def notebook(lab):
    """Opens a page. Afterwards, it must have raised no error and asked no other host."""
    pages = []

    def open_page(*cells, **options):
        pages.append(lab.open(*cells, **options))
        return pages[-1]

    yield open_page
    for page in pages:
        lab.close(page)
        assert page.errors == []
        assert all(url.startswith((lab.url, "blob:", "data:")) for url in page.requests_made)
