"""A DataFrame that says how it was made."""

from __future__ import annotations

import pandas as pd

from ..messages import with_notes


class NotedFrame(pd.DataFrame):
    """A DataFrame that is shown with the notes in its `.attrs`."""

    @property
    def _constructor(self) -> type[NotedFrame]:
        return NotedFrame

    def __repr__(self) -> str:
        return "\n".join([super().__repr__(), *self.attrs.get("notes", ())])

    def _repr_html_(self) -> str | None:
        table = super()._repr_html_()
        return table and with_notes(table, self.attrs.get("notes", ()))
