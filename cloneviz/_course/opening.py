"""The line at the top of a lesson."""

from typing import Any

import anywidget

from .._widgets.base import HAS_STILL
from .._widgets.scripts import script

STILL = "<b>Choose Run ▸ Run All Cells.</b> Until you do, the figures are only pictures."


class Opening(anywidget.AnyWidget):
    _esm = script("opening.js")

    def __repr__(self) -> str:
        return "Opening()"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return data | {"text/html": STILL}, metadata | HAS_STILL
