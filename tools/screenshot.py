"""Retake the README's picture of the Explorer, in real JupyterLab."""

import sys
from pathlib import Path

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
    with browser.scratch_lab() as lab:
        page = lab.open(SCENE, size=browser.LAPTOP, device_scale_factor=1.5)
        frame = browser.widget(page)
        x, y = browser.centre(frame, "maths")
        page.mouse.move(x + 20, y + 50)
        frame.screenshot(path=ROOT / "docs" / "explorer.png")
