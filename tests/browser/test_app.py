"""`cloneviz app` as its visitors meet it, and what `cloneviz lab` prints as it starts."""

import shutil
import socket
import socketserver
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from lab import (
    LAPTOP,
    centre,
    downloaded,
    drag,
    press,
    served,
    watched_page,
    weights_on_page,
    widget,
)
from playwright.sync_api import expect
from traitlets.config import PyFileConfigLoader

from cloneviz import cli as servers
from cloneviz.cli import main

PATIENCE = 6  # The seconds for which an impatient app keeps a kernel that has no connection.
IMPATIENT = [
    f"--MappingKernelManager.cull_idle_timeout={PATIENCE}",
    "--MappingKernelManager.cull_interval=1",
]


class Network(socketserver.ThreadingTCPServer):
    """A relay to the server that can be cut. Chromium's offline mode would leave sockets open."""

    daemon_threads = True

    def __init__(self, url):
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        self.app_address = ("127.0.0.1", urlsplit(url).port)
        self.is_up, self.visitors = True, []

    def finish_request(self, visitor, address):
        def carry(source, target):
            with suppress(OSError):
                while data := source.recv(65536):
                    target.sendall(data)
            with suppress(OSError):
                target.shutdown(socket.SHUT_RDWR)

        if self.is_up:
            self.visitors.append(visitor)
            with socket.create_connection(self.app_address) as app:
                threading.Thread(target=carry, args=(app, visitor), daemon=True).start()
                carry(visitor, app)

    def cut(self):
        self.is_up = False
        for visitor in self.visitors:
            with suppress(OSError):
                visitor.shutdown(socket.SHUT_RDWR)


@contextmanager
def network_to(url):
    with Network(url) as network:
        threading.Thread(target=network.serve_forever, daemon=True).start()
        try:
            yield network
        finally:
            network.shutdown()


def kernels(folder):
    return set((folder / "tmp").glob("voila_*/kernel-*.json"))


def comes_true(condition, seconds=20):
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.2)
    return condition()


def close_tab(page):
    """Close it as a visitor does. Playwright's own `close` skips the page's farewell."""
    page.context.new_cdp_session(page).send("Page.close")


def open_tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()
    return page.locator(".cv-frame:visible")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("app")


@pytest.fixture(scope="module")
def app(folder):
    with served(["app"], folder) as url:
        yield url


def test_the_app_serves_the_playground_until_the_visitor_closes_it(chromium, app, folder):
    others = kernels(folder)
    page = watched_page(chromium, app)
    frame = widget(page)
    assert "import cloneviz" not in page.inner_text("body")
    before = weights_on_page(frame)["A"]
    x, y = centre(frame, "B")
    drag(frame, "A", (x - 25, y))
    assert weights_on_page(frame)["A"] < before - 0.05
    darts = open_tab(page, "Darts")
    press(darts, "Throw 30")
    expect(darts.locator(".cv-title")).to_contain_text("40 darts")
    assert page.errors == []
    assert [url for url in page.requests_made if not url.startswith((app, "blob:", "data:"))] == []
    assert "http://127.0.0.1" in (folder / "server.log").read_text()

    (kernel,) = kernels(folder) - others
    close_tab(page)
    assert comes_true(lambda: not kernel.exists())


def test_each_tab_has_its_own_introduction_and_fits_a_laptop(chromium, app):
    page = watched_page(chromium, app)
    widget(page)
    expect(page).to_have_title("cloneviz playground")
    for name, words in {"Explorer": "Drag", "Darts": "darts", "Leaderboard": "ranking"}.items():
        frame = open_tab(page, name)
        expect(page.locator(".introduction:visible")).to_contain_text(words)
        expect(page.get_by_role("heading", name="cloneviz playground")).to_be_in_viewport(ratio=1)
        frame.locator(".cv-root").wait_for()
        box = frame.bounding_box()
        assert box["y"] + box["height"] <= LAPTOP[1], name
    close_tab(page)


def test_a_kernel_waits_many_minutes_for_its_visitor():
    settings = PyFileConfigLoader("voila.py", str(servers.SETTINGS)).load_config()
    assert settings.MappingKernelManager.cull_idle_timeout >= 15 * 60


def test_an_upload_outlasts_a_cut(chromium, app, tmp_path):
    table = tmp_path / "birds.csv"
    table.write_text("model,a,b,c\nWren,9,8,7\nFinch,1,3,2\nRobin,5,4,6\n")
    with network_to(app) as network:
        page = watched_page(chromium, network.url)
        widget(page)
        board = open_tab(page, "Leaderboard")
        board.locator("input[type=file]").set_input_files(table)
        expect(board).to_contain_text("Wren")

        page.clock.install()  # The page tries again only every 10 to 30 seconds.
        with page.expect_event("requestfailed"):
            network.cut()
        for _ in range(10):
            with page.expect_event("requestfailed"):
                page.wait_for_timeout(100)
                page.clock.fast_forward(30_000)
        network.is_up = True
        with page.expect_websocket():
            page.wait_for_timeout(100)
            page.clock.fast_forward(30_000)

        # Only a kernel that still holds the upload can write this report.
        assert "Wren" in downloaded(board, "Download report").read_text(encoding="utf-8")
        close_tab(page)


def test_a_lost_visitors_time_runs_from_the_cut(chromium, tmp_path):
    with served(["app", *IMPATIENT], tmp_path) as url, network_to(url) as network:
        page = watched_page(chromium, network.url)
        widget(page)
        time.sleep(PATIENCE + 2)  # The visitor only reads.
        network.cut()
        time.sleep(PATIENCE - 2)
        assert len(kernels(tmp_path)) == 1
        assert comes_true(lambda: not kernels(tmp_path))
        page.close()


def test_lab_starts_without_warnings(tmp_path):
    with served(["lab", "--ip=127.0.0.1", "--LabApp.extension_manager=readonly"], tmp_path):
        assert comes_true(lambda: "is running at" in (tmp_path / "server.log").read_text())
    log = (tmp_path / "server.log").read_text()
    assert "Warning" not in log
    assert "Error" not in log


@pytest.mark.skipif(shutil.which("node") is None, reason="Node is not installed.")
def test_our_package_json_lets_jupyterlab_run_its_scripts(tmp_path):
    """JupyterLab runs a CommonJS script from .venv, and Node obeys the package.json above it."""
    shutil.copy(Path(__file__).parents[2] / "package.json", tmp_path)
    script = tmp_path / ".venv" / "yarn.js"
    script.parent.mkdir()
    script.write_text('require("util");')
    assert subprocess.run(["node", script], capture_output=True, text=True).stderr == ""


def test_mismatched_widget_packages_are_named_before_the_app_starts(monkeypatch, capsys):
    versions, started = {"ipywidgets": "7.7.0", "jupyterlab_widgets": "3.0.17"}, []
    monkeypatch.setattr("importlib.metadata.version", versions.get)
    monkeypatch.setattr(servers, "_serve", started.append)
    with pytest.raises(SystemExit):
        main(["app"])
    assert "pip install --upgrade ipywidgets" in capsys.readouterr().err
    versions["jupyterlab_widgets"] = "1.1.11"
    main(["app"])
    assert len(started) == 1
