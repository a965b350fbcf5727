"""A few rows beside each other."""

import pandas as pd
import streamlit as st

from pages.parts.widgets.text import plain, plain_table

from linklab.results.describe.comparing import comparison
from linklab.workspace.analysis import Analysis


def side_by_side(analysis: Analysis, rows: list[int]) -> None:
    """Their pictures, or the columns that tell most. The true labels are never among those."""
    dataset = analysis.dataset
    names = [dataset.row_name(row) for row in rows]
    if dataset.pictures is not None:
        st.image([dataset.pictures[row] for row in rows], list(map(plain, names)), width=110)
        return
    lines = comparison(analysis, rows)
    cells = zip(names, *(line.cells for line in lines), strict=True)
    table = pd.DataFrame(cells, columns=["Row", *(line.column for line in lines)])
    plain_table(table, f"The values of rows {' and '.join(names)}")
