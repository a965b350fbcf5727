"""What a whole file shows about how its numbers and dates are written, gathered a block at a time."""

from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linklab.arrays import Floats
from linklab.data.cells.dates import days_both_ways, has_an_order
from linklab.data.schema import Schema
from linklab.data.table import Table

NUMBER_ROLES = ("number", "log", "place")


@dataclass
class FileEvidence:
    marks: dict[str, set[str]] = field(default_factory=dict)
    """For each column of numbers, the decimal marks that some cell proves."""
    day_leads: dict[str, int] = field(default_factory=dict)
    """For each column of dates, how many more of its cells are dates with the day first."""

    def take_in(self, block: Table, schema: Schema) -> None:
        for name in (name for name, role in schema.roles.items() if role in NUMBER_ROLES):
            marks, text = self.marks.setdefault(name, set()), block.text(name)
            # Only a comma can add anything to a point that is proven.
            if "." not in marks or pc.any(pc.match_substring(pa.array(text), ",")).as_py():
                marks |= block.numbers(name).evidence
        for name in schema.columns_with("date"):
            text = block.text(name)
            lead = day_lead(*days_both_ways(text)) if has_an_order(text) else 0
            self.day_leads[name] = self.day_leads.get(name, 0) + lead


def day_lead(by_day: Floats, by_month: Floats) -> int:
    return int(np.isnan(by_month).sum() - np.isnan(by_day).sum())
