"""Her answers as data frames, with what is known of each."""

import pandas as pd

from linklab.data.row_labels import RowLabels
from linklab.guidance.answers import Example
from linklab.results.advise.doubts import example_doubts
from linklab.results.advise.effects import effect_of
from linklab.workspace.analysis import Analysis
from linklab.workspace.judging import pair_doubts
from linklab.workspace.scores import Scores


def pairs_frame(analysis: Analysis, labels: RowLabels, effects: int | None) -> pd.DataFrame:
    """Each effect costs a fit, so only the newest `effects` pairs get one. None stands for all."""
    states = Scores(analysis).pair_states
    doubts = pair_doubts(analysis) | dict.fromkeys(analysis.guidance.confirmed, 0.0)
    n_skipped = 0 if effects is None else max(len(states) - effects, 0)
    # One at a time, since each lists its rows.
    found = (effect_of(analysis, each.pair) for each in states[n_skipped:])
    sizes = [(None, None)] * n_skipped + [(len(rows), gain) for rows, gain in found]
    frame = pd.DataFrame(
        {
            "a": labels.labels(each.pair.a for each in states),
            "b": labels.labels(each.pair.b for each in states),
            "kind": pd.array([each.pair.kind for each in states], dtype="str"),
            "informative": pd.Series([each.informative for each in states], dtype=bool),
            "holds": pd.Series([not each.broken for each in states], dtype=bool),
            "doubt": pd.Series([doubts[each.pair] for each in states], dtype=float),
            "moved": pd.array([moved for moved, _ in sizes], dtype="Int64"),
        }
    )
    if analysis.dataset.label_codes is not None:
        frame["ari_gain"] = pd.Series([gain for _, gain in sizes], dtype=float)
    return frame


def examples_frame(analysis: Analysis, labels: RowLabels) -> pd.DataFrame:
    """Rows that teach nothing, and those that she has confirmed, are not doubted."""
    guidance = analysis.guidance
    doubts = example_doubts(analysis)[0] | dict.fromkeys(guidance.confirmed, 0.0)
    examples = [Example(row, name) for row, name in guidance.group_of.items()]
    return pd.DataFrame(
        {
            "row": labels.labels(each.row for each in examples),
            "group": pd.array([each.group for each in examples], dtype="str"),
            "doubt": pd.Series([doubts.get(each, 0.0) for each in examples], dtype=float),
        }
    )
