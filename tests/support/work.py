"""Short ways to act on a workspace as the page would."""

from linklab.workspace import cluster_edits, stored


def name_cluster(work, row, name):
    analysis = work.analyse()
    work.adopt(cluster_edits.renamed(analysis, int(analysis.labels[row]), name))


def refreshed(work):
    """What the browser's store gives back, with nothing cached."""
    return stored.restore(stored.unpacked(stored.for_browser(work), ""), work.dataset)
