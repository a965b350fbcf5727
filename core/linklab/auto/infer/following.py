"""Which rows would follow some others into a group, and in which order."""

import numpy as np

from linklab.arrays import Floats, Ints
from linklab.auto.infer.reach import LONE_SHARE, Reach
from linklab.auto.numerics import unit_rows
from linklab.auto.prepare.prepared import Prepared

# Rows that someone picks out are a group's most striking ones, and lie closer together than the group
# does. So little is made of their lying in less than this share of the table.
PICKED_SHARE = 0.05


def chances_of_following(prepared: Prepared, labels: Ints, rows: Ints, most_share: float) -> Floats:
    """For every row, by the size principle. `labels` are the present clusters."""
    reach = Reach(prepared, labels[prepared.node_rows], min(most_share, LONE_SHARE), PICKED_SHARE)
    chances = reach.of(rows).chances.astype(np.float32)
    return prepared.rows.mean_of(chances[:, None])[:, 0].astype(np.float64)


def likeness_to(prepared: Prepared, rows: Ints) -> Floats:
    """For every row, from −1 to 1: on the graph, and in the direction of its ranks."""
    ranks = unit_rows(np.hsplit(prepared.described.columns, 2)[1])
    features, own = np.hstack([prepared.graph, ranks]), prepared.rows.take(rows[:2000])
    of_nodes = features @ own.mean_of(features).mean(axis=0) / 2
    return prepared.rows.mean_of(of_nodes[:, None])[:, 0].astype(np.float64)
