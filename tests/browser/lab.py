"""Real JupyterLab in Chromium, for the browser tests and the benchmarks."""

import json
import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest

CHROMIUM_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
NODE_MODULES = Path(__file__).parents[2] / "node_modules"
PHONE = (390, 750)
LAPTOP, TABLET, PROJECTOR = (1366, 657), (820, 1100), (1920, 1080)
# Raised by the own scripts of JupyterLab, Notebook 7 and Voilà.
HOSTS_OWN_ERRORS = [
    r"^Failed to restore the file browser",
    r"^Could not restore the debugger state: Canceled future",
    r"reading 'schema'.*/static/notebook/",
    r"^Failed to load resource.*(fontawesome|/static/notebook/\w+\.woff)",
    r"getter for the shared module.*@jupyterlab/",
]
SESSION = "jupyterapp.shell.currentWidget?.sessionContext"


def find_chromium():
    names = [os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def served(arguments, folder, python=sys.executable):
    """Run a cloneviz command on a free loopback port, with settings of its own. Yields its URL."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    settings = {
        f"JUPYTER{k}_DIR": str(folder / k.lower()) for k in ("_CONFIG", "_DATA", "_RUNTIME")
    }
    (folder / "tmp").mkdir()
    settings["TMPDIR"] = str(folder / "tmp")
    command = [python, "-m", "cloneviz", *arguments, "--port", str(port), "--no-browser"]
    with open(folder / "server.log", "w") as log:
        server = subprocess.Popen(
            command, env=os.environ | settings, cwd=folder, stdout=log, stderr=log
        )
    try:
        for _ in range(300):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            assert server.poll() is None, (folder / "server.log").read_text()
            time.sleep(0.2)
        yield f"http://127.0.0.1:{port}"
    finally:
        server.terminate()
        server.wait(30)


def watched_page(browser, url, size=LAPTOP, **context):
    """A page that keeps its errors, those on the console too, and the addresses that it asks."""
    page = browser.new_page(viewport={"width": size[0], "height": size[1]}, **context)
    page.errors, page.requests_made = [], []

    def keep(error):
        if not any(re.search(known, error, re.S) for known in HOSTS_OWN_ERRORS):
            page.errors.append(error)

    page.on("console", lambda x: x.type == "error" and keep(f"{x.text} at {x.location['url']}"))
    page.on("pageerror", lambda error: keep(error.stack or str(error)))
    page.on("request", lambda request: page.requests_made.append(request.url))
    page.goto(url)
    return page


def wait_for_kernel(page):
    is_idle = f"window.jupyterapp && {SESSION}?.kernelDisplayStatus === 'idle'"
    page.wait_for_function(is_idle, timeout=90_000)


class Lab:
    def __init__(self, browser, url, token, folder):
        self.browser, self.url, self.token, self.folder = browser, url, token, folder

    def write(self, cells):
        name = f"{secrets.token_hex(4)}.ipynb"
        code = [nbformat.v4.new_code_cell(c) for c in ("import cloneviz as cv", *cells)]
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = nbformat.v4.new_notebook(cells=code, metadata={"kernelspec": kernel})
        nbformat.write(notebook, self.folder / name)
        return name

    def open(self, *cells, name=None, size=LAPTOP, run=True, app="lab", page=None, **context):
        """These cells, or the named notebook, in `page` or else in a workspace of their own."""
        name = name or self.write(cells)
        if page:
            command(page, "docmanager:open", path=name)
        else:
            place = f"lab/workspaces/{secrets.token_hex(4)}/tree" if app == "lab" else "notebooks"
            url = f"{self.url}/{place}/{name}?token={self.token}"
            page = watched_page(self.browser, url, size, **context)
        page.name = name
        wait_for_kernel(page)
        if run:
            command(page, "notebook:run-all-cells")
        return page

    def close(self, page):
        page.close()
        for session in self._api("sessions"):
            self._api(f"sessions/{session['id']}", "DELETE")

    def _api(self, path, method="GET"):
        request = urllib.request.Request(f"{self.url}/api/{path}?token={self.token}", method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
            return json.loads(reply.read() or "null")


@contextmanager
def running_lab(browser, folder, python=sys.executable):
    token = secrets.token_hex(12)
    arguments = [
        "lab",
        str(folder / "lessons"),
        "--expose-app-in-browser",
        "--ip=127.0.0.1",
        f"--IdentityProvider.token={token}",
        "--LabApp.extension_manager=readonly",  # Or the server would ask a registry.
        "--JupyterNotebookApp.expose_app_in_browser=True",
    ]
    with served(arguments, folder, python) as url:
        yield Lab(browser, url, token, folder / "lessons")


@contextmanager
def running_chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=CHROMIUM_FLAGS)


@contextmanager
def scratch_lab(python=sys.executable, before_serving=lambda: None):
    """JupyterLab and a browser, in a folder that is removed afterwards."""
    with running_chromium() as browser, tempfile.TemporaryDirectory() as folder:
        before_serving()
        with running_lab(browser, Path(folder), python) as lab:
            yield lab


def close_notebook(page):
    """End its kernel and discard it, so that the page can take another."""
    page.evaluate(f"""async () => {{
        const session = {SESSION};
        await session?.shutdown();
        if (session) jupyterapp.shell.currentWidget.dispose();
    }}""")


def command(page, name, **arguments):
    page.evaluate(
        "async ([n, a]) => { await jupyterapp.commands.execute(n, a) }", [name, arguments]
    )


def python(page, expression):
    """The value of an expression in the page's kernel, by way of JSON."""
    script = f"""async (x) => {{
        const request = {{code: "", silent: true, user_expressions: {{x}}}};
        const reply = await {SESSION}.session.kernel.requestExecute(request).done;
        return reply.content.user_expressions.x;
    }}"""
    reply = page.evaluate(
        script, f"__import__('IPython').display.Pretty(__import__('json').dumps({expression}))"
    )
    assert reply["status"] == "ok", reply
    return json.loads(reply["data"]["text/plain"])


def widget(page, index=0):
    frame = page.locator(".cv-frame").nth(index)
    frame.locator(".cv-root[aria-busy]").wait_for(state="attached", timeout=60_000)
    frame.evaluate("frame => frame.scrollIntoView({block: 'center'})")
    page.wait_for_timeout(300)  # For the notebook to finish its own scrolling.
    frame.evaluate("frame => frame.scrollIntoView({block: 'center'})")
    return frame


def settle(frame):
    """Wait until the verdicts and the map are done, and Python has caught up if it is there."""
    has_caught_up = ":is([data-in-step=true], [data-kernel=gone], [data-kernel=absent])"
    frame.locator(f".cv-root{has_caught_up}:not(:has([data-stale=true]))").wait_for()


def centre(frame, label, pane=0):
    handle = (
        frame.locator(".cv-pane").nth(pane).locator(f'.cv-handle[data-label="{label}"] .cv-core')
    )
    box = handle.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag_without_waiting(frame, label, to, pane=0):
    mouse = frame.page.mouse
    mouse.move(*centre(frame, label, pane))
    mouse.down()
    mouse.move(*to, steps=8)
    mouse.up()


def drag(frame, label, to, pane=0):
    drag_without_waiting(frame, label, to, pane)
    settle(frame)


def swipe(page, start, offset):
    """Move a finger, with real touch events."""
    touch = page.context.new_cdp_session(page)
    for k, kind in enumerate(["Start", *["Move"] * 10, "End"]):
        finger = {"x": start[0] + offset[0] * k / 10, "y": start[1] + offset[1] * k / 10}
        event = {"type": f"touch{kind}", "touchPoints": [] if kind == "End" else [finger]}
        touch.send("Input.dispatchTouchEvent", event)


@contextmanager
def stopped_kernel(page):
    """Freeze the process of the page's kernel, which is the surest way to make it busy."""
    process = python(page, "__import__('os').getpid()")
    os.kill(process, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(process, signal.SIGCONT)


def weights_on_page(frame, pane=0):
    rows = frame.locator(".cv-pane").nth(pane).locator(".cv-row:not(.cv-total)")
    return dict(rows.evaluate_all("rows => rows.map(r => [r.dataset.label, +r.dataset.weight])"))


def points_on_page(frame):
    """By label, each point's coordinates as a screen reader is told them."""
    handles = frame.locator(".cv-pane").first.locator(".cv-handle")
    told = handles.evaluate_all("all => all.map(x => [x.dataset.label, x.ariaLabel])")
    return {label: json.loads(f"[{text.rpartition(' at ')[2]}]") for label, text in told}


def shows(frame, rule, *arguments, pane=0, **options):
    """Whether the bars are what this rule of Python's gives for the points on the page."""
    expected, found = (
        rule(points_on_page(frame), *arguments, **options),
        weights_on_page(frame, pane),
    )
    return found and all(abs(expected[label] - found[label]) < 1e-9 for label in found)


def press(frame, name):
    """Click a button, in the menu if that is where it is."""
    button = frame.get_by_role("button", name=name, exact=True)
    if not button.is_visible():
        frame.get_by_role("button", name="Menu").click()
    button.click()


def downloaded(frame, name):
    with frame.page.expect_download() as download:
        press(frame, name)
    return Path(download.value.path())


def type_into(frame, label, text):
    frame.get_by_label(label, exact=True).fill(text)
    frame.page.keyboard.press("Enter")
    settle(frame)


def is_in_sight(locator):
    """Whether nothing covers or clips the middle of the element."""
    return locator.evaluate("""node => {
        const {x, y, width, height} = node.getBoundingClientRect();
        return node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
    }""")


def from_npm(name):
    if not (NODE_MODULES / name).exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Run npm install first.")
    return NODE_MODULES / name


def serious_barriers(page, within="html"):
    """What axe-core finds in this part of the page, if it is serious or critical."""
    page.evaluate(from_npm("axe-core/axe.min.js").read_text(encoding="utf-8"))
    options = {"resultTypes": ["violations"], "preload": False}  # A page on a disk cannot fetch.
    found = page.evaluate("([within, options]) => axe.run(within, options)", [within, options])
    return [
        (violation["id"], node["html"][:150], node["failureSummary"][-200:])
        for violation in found["violations"]
        for node in violation["nodes"]
        if node["impact"] in ("serious", "critical")
    ]
