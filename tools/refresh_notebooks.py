"""Run the lessons (all, or those named) and store their outputs, with pictures for widgets."""

import os
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from cloneviz.course.lessons import STAMP, fingerprint

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

if __name__ == "__main__":
    os.environ["TQDM_DISABLE"] = "1"
    lessons = sorted((Path(__file__).parents[1] / "notebooks").rglob("*.ipynb"))
    lessons = [path for path in lessons if ".ipynb_checkpoints" not in path.parts]
    for path in map(Path, sys.argv[1:] or lessons):
        notebook = nbformat.read(path, as_version=4)
        with tempfile.TemporaryDirectory() as folder:
            options = {"record_timing": False, "store_widget_state": False}
            NotebookClient(notebook, resources={"metadata": {"path": folder}}, **options).execute()
        notebook.metadata.pop("widgets", None)
        notebook.metadata["language_info"] = {"name": "python"}
        notebook.metadata[STAMP] = fingerprint(notebook)
        for cell in notebook.cells:
            for output in cell.get("outputs", []):
                output.get("data", {}).pop(WIDGET_VIEW, None)
        nbformat.write(notebook, path)
        print(path.name)
