"""Earlier clusters that she kept as columns. They are only shown, so no fit knows of them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from linklab.arrays import Ints
from linklab.data.dataset import Dataset
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.cache import Key
from linklab.workspace.fitting.clusters import Clusters, display_names
from linklab.workspace.state import Kept

WITH_KEPT = Key[Dataset]()


def kept_columns(analysis: Analysis) -> pd.DataFrame:
    """Each row of the whole table has its cluster's name, or a gap if it had none."""
    whole = analysis.dataset.whole

    def cells(clusters: Clusters) -> "pd.api.extensions.ExtensionArray":
        names = [*display_names(clusters.names, clusters.numbers), None]
        return pd.array(names, dtype="str")[clusters.labels]

    columns = {name: cells(clusters.on(whole)) for name, clusters in analysis.state.kept}
    return pd.DataFrame(columns, index=pd.RangeIndex(len(whole)))


def shown_data(analysis: Analysis) -> Dataset:
    """The data with those columns too: for profiles, colours and the table of rows."""
    dataset, kept = analysis.dataset, analysis.state.kept
    if not kept:
        return dataset

    def compute() -> Dataset:
        columns = kept_columns(analysis).fillna("")
        whole = _with(dataset.whole, columns, np.arange(len(columns)), kept)
        if not dataset.part_of:
            return whole
        return replace(_with(dataset, columns, dataset.positions, kept), part_of=whole)

    return analysis.cache.recall(WITH_KEPT, (dataset.fingerprint, kept), compute)


def _with(dataset: Dataset, columns: pd.DataFrame, rows: Ints, kept: tuple[Kept, ...]) -> Dataset:
    frame = dataset.table.frame.assign(**{str(name): columns[name].array[rows] for name in columns})
    words = dataset.table.word_columns | {each.name for each in kept}
    roles = dict.fromkeys(map(str, columns), "shown") | dataset.schema.roles
    return replace(
        dataset,
        table=replace(dataset.table, frame=frame, word_columns=words),
        encoding=replace(dataset.encoding, schema=replace(dataset.schema, roles=roles)),
        # What is cached by the fingerprint must tell these cells from others under the same name.
        own_key=f"{dataset.key} {hash(kept)}",
    )
