"""An earlier file and a new one side by side, after applying or carrying over."""

import streamlit as st

from pages.parts.widgets.text import plain_table

from linklab.results.describe import changes
from linklab.wording import agreeing, count
from linklab.workspace.analysis import Analysis
from linklab.workspace.applying.applier import Applied


def show(earlier: Analysis, applied: Applied, names: changes.Names) -> None:
    """`names` are those of the new rows' clusters."""
    left, right = st.columns(2, gap="large")
    with left:
        st.markdown("**Each cluster's share**")
        plain_table(changes.shares(earlier, names), "The clusters' sizes in both files")
        drifted = changes.drift(earlier, applied)
        if len(drifted):
            st.markdown("**Columns that drifted**: the median and the middle half, or the shares")
            plain_table(drifted, "The columns that drifted")
        elif earlier.dataset.is_readable.any():
            st.markdown("**No column has drifted.**")
    with right:
        if (switches := changes.switches(earlier, applied.table, names)) is None:
            if applied.table.pictures is None:
                st.caption(
                    "With lasting IDs in both files, the rows that changed cluster are listed here."
                )
            return
        if not switches.n_shared:
            st.markdown("No ID is in both files, so no row can be followed from one to the other.")
            return
        st.markdown(
            f"**{len(switches.table):,} of the {count(switches.n_shared, 'ID')} in both files changed "
            f"cluster.** {agreeing(switches.n_new, 'is', 'are')} new, "
            f"and {agreeing(switches.n_gone, 'is', 'are')} gone."
        )
        if len(switches.table):
            st.dataframe(switches.table, hide_index=True, alt="The IDs that changed cluster")
