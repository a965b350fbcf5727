"""Rows that the work is to be applied to."""

from dataclasses import dataclass, field
from typing import Any

from pages.parts.session.upload import Upload

from linklab.data.table import Table
from linklab.workspace.applying.applier import Applied
from linklab.workspace.applying.rule import Rule


@dataclass
class NewRows:
    """An upload, or a table that is open already."""

    source: Upload | Table
    options: dict[str, Any] = field(default_factory=dict)
    table: Table | None = None
    result: tuple[Rule, Applied, list[str]] | None = None

    def answer(self, options: dict[str, Any]) -> None:
        self.options |= options
        self.table = self.result = None
