"""What she is told about how a table was read."""

from collections.abc import Sequence

import numpy as np

from linklab.data.encoders.comparing import on_no_total
from linklab.data.encoders.encoding import Encoded, Encoding
from linklab.data.encoders.remarks import Kind, Remark, gathered
from linklab.data.roles.cautions import Caution, as_remarks
from linklab.wording import count, listed


def reading_notes(encoding: Encoding, features: Encoded, odd: Sequence[Caution]) -> tuple[str, ...]:
    remarks = [
        *features.source.remarks,
        *(Remark(Kind.GAPS, "", text) for text in _on_gaps(features)),
        *(Remark(Kind.COMPARED, "", text) for text in _on_comparing(encoding, features)),
        *as_remarks(odd, encoding.schema),
    ]
    # The table's own come first, since they say which lines are its rows.
    return *features.source.table.notes, *gathered(remarks)


def _on_gaps(features: Encoded) -> list[str]:
    """One note for all the columns, those with the most gaps first."""
    source = features.source
    gaps = features.gaps | {  # texts without a known word have a note of their own
        name: np.setdiff1d(features.gaps[name], np.flatnonzero(is_unknown))
        for name, is_unknown in source.unknown_texts.items()
        if name in features.gaps
    }
    sizes = {name: len(rows) for name, rows in gaps.items() if len(rows)}
    sizes |= {name: int(cells.sum()) for name, cells in features.cells.items()}
    if not sizes:
        return []

    def in_words(name: str) -> str:
        written = source.spellings(name, gaps[name]) if name in source.table.frame else ""
        return f"{sizes[name]:,} in “{name}”{f' (such as {written})' if written else ''}"

    where = listed(sorted(sizes, key=lambda name: -sizes[name]), in_words, most=5)
    n_gaps = count(sum(sizes.values()), "gap")
    return [f"{n_gaps}: {where}. A row is placed by the values that it has."]


def _on_comparing(encoding: Encoding, features: Encoded) -> list[str]:
    """Which columns are compared, since an age among the counts would spoil every total."""
    if (way := encoding.schema.compare) == "values":
        return []
    names = list(dict.fromkeys(encoding.column_groups[j] for j in encoding.compared))
    what = "shares of their total" if way == "shares" else "shape, less their level"
    notes = [f"Rows are compared by {what} in {listed(names, lambda name: f'“{name}”', most=4)}."]
    if others := sorted(encoding.by_column.keys() - set(names)):
        notes[0] += f" Taken as usual: {listed(others, lambda name: f'“{name}”', most=4)}."
    if features.n_without_total:
        notes.append(on_no_total(features.n_without_total))
    return notes
