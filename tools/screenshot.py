"""Retake the README's picture of the Explorer, in real JupyterLab."""

import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests" / "browser"))
import lab as browser  # noqa: E402

SCENE = """
e = cv.Explorer({"poetry": (-2, 0.3), "maths": (0.9, 0.5), "code": (1.9, -0.2), "law": (0.6, -0.7)})
for offset in [(0.14, 0.05), (-0.05, 0.15), (-0.15, -0.04), (0.04, -0.14), (0.18, -0.13)]:
    e.add_clone("poetry", offset)
e
"""

if __name__ == "__main__":
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        chromium = playwright.chromium.launch(
            executable_path=browser.find_chromium(), args=browser.CHROMIUM_FLAGS
        )
        with browser.running_lab(chromium, Path(folder)) as lab:
            page = lab.open(SCENE, width=1150, device_scale_factor=1.5)
            frame = browser.widget(page)
            x, y = browser.centre(frame, "maths")
            page.mouse.move(x + 20, y + 50)
            frame.screenshot(path=ROOT / "docs" / "explorer.png")
