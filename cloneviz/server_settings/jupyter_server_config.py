"""Settings for the server that shows the lessons, found through JUPYTER_CONFIG_PATH.

This does not import cloneviz, which would cost the server as much memory as a kernel.
"""

import warnings
from contextlib import suppress
from typing import Any

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"


def keep_the_pictures(model: dict[str, Any], **context: Any) -> None:
    """Save a widget as its picture. Its view would hide that behind "model not found"."""
    notebook = model.get("content") if model.get("type") == "notebook" else None
    for cell in (notebook or {}).get("cells", ()):
        outputs = cell.get("outputs", [])
        for output in list(outputs):
            marks = output.get("metadata", {}).get("cloneviz")
            if marks and output["data"].pop(WIDGET_VIEW, None) and "caption" in marks:
                caption = {"text/markdown": f"*{marks['caption']}*"}
                outputs.append({"output_type": "display_data", "data": caption, "metadata": {}})


c = get_config()  # type: ignore[name-defined]  # noqa: F821
c.ContentsManager.pre_save_hook = keep_the_pictures

# The server sets that hook twice, and then warns that the hook has replaced itself.
warnings.filterwarnings("ignore", r"Overriding .*\(keep_the_pictures\) .*\(keep_the_pictures\)")

# Importing Voilà turns on deprecation warnings that only Jupyter's own developers can act on.
# The server would import it later anyway, so we do it now and turn them off again.
with suppress(ImportError):
    import voila  # noqa: F401
warnings.filterwarnings("ignore", category=DeprecationWarning, module="traitlets")
