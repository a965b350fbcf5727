"""Short ways to act on a workspace as the page would."""

from linklab.errors import InputError
from linklab.results.export import table_exports
from linklab.results.export.exports import cluster_columns
from linklab.workspace.commands.answering import Say
from linklab.workspace.commands.regrouping import Rename
from linklab.workspace.storage import stored


def offer(work, answer):
    """Add it unless it contradicts the others or a lock. Returns whether it was added."""
    try:
        work.apply(Say([answer]))
    except InputError:
        return False
    return True


def name_cluster(work, row, name):
    work.apply(Rename(number_at(work, row), name))


def number_at(work, row):
    analysis = work.analyse()
    return int(analysis.numbers[analysis.labels[row]])


def locked_rows(group):
    """As positions in the whole table."""
    return group.lock.values().nonzero()[0].tolist() if group.lock else []


def refreshed(work):
    """What the browser's store gives back, with nothing cached."""
    return stored.restore(stored.unpacked(stored.for_browser(work), ""), work.dataset)


def plan_for(analysis):
    return table_exports.excel_plan(analysis.dataset.table, cluster_columns(analysis))


def exported_workbook(analysis):
    dataset = analysis.dataset
    return table_exports.best_workbook(dataset.table, cluster_columns(analysis), dataset.schema)
