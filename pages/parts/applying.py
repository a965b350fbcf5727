"""Applying the work to another file, and both files side by side."""

from pathlib import PurePath

import streamlit as st

from pages.parts.board import better_features
from pages.parts.gallery import picture_views
from pages.parts.session.new_rows import NewRows
from pages.parts.session.visitor import Visitor
from pages.parts.widgets import both_files, downloads, problems
from pages.parts.widgets.text import bullet_list, plain

from linklab.data import vectors
from linklab.data.table import Table
from linklab.errors import InputError
from linklab.files.pictures.batches import batch_files
from linklab.files.pictures.reading import files_table, picture_table
from linklab.files.tables import FILE_OPTIONS
from linklab.results.describe import changes
from linklab.results.export.picture_folders import folders_zip
from linklab.wording import count
from linklab.workspace.analysis import Analysis
from linklab.workspace.applying.applier import Applied, Applier
from linklab.workspace.applying.new_rows import new_table
from linklab.workspace.applying.rule import Rule
from linklab.workspace.fitting.memory_needs import room_to_read
from linklab.workspace.workspace import Workspace

PICTURES_SHOWN = 40


def show(visitor: Visitor, workspace: Workspace, analysis: Analysis, new: NewRows) -> None:
    """The work need not be the one that is open."""
    try:
        with st.spinner("Applying"):
            found = _applied(visitor, workspace, new)
    except InputError as error:
        # The roles are frozen, so changing one is no way out here.
        error.remedies = tuple(each for each in error.remedies if "roles" not in each.options)
        if not error.remedies:
            raise
        problems.ask(error, new.answer)
        return
    if found:
        _side_by_side(analysis, *found)


def _applied(
    visitor: Visitor, workspace: Workspace, new: NewRows
) -> tuple[Applied, list[str]] | None:
    """None while a model is running."""
    rule = workspace.rule()
    if new.result and new.result[0] is rule:
        return new.result[1:]
    applier = Applier.of(
        workspace, **{k: v for k, v in new.options.items() if k not in FILE_OPTIONS}
    )
    if new.result or new.table is None:
        new.table, new.result = applier.prepared(_table(new, rule)), None
    for need in vectors.missing(new.table, rule.encoding.schema):
        if not better_features.obtain(visitor, new.table, need):
            return None
    new.result = rule, applier(new.table), applier.notes
    return new.result[1:]


def _table(new: NewRows, rule: Rule) -> Table:
    source = new.source
    if isinstance(source, Table):
        if not source.originals:
            return source
        files = dict(zip(source.frame["path"], source.originals, strict=True))
        return picture_table(files, source.title, rule.picture_shape)
    if source.pictures:
        return files_table(
            batch_files(source.pictures, may_be_one=True), source.name, rule.picture_shape
        )
    options = {name: new.options.get(name) for name in FILE_OPTIONS}
    with room_to_read(source.content):
        return new_table(rule, source.content, source.name, **options)


def _side_by_side(analysis: Analysis, applied: Applied, notes: list[str]) -> None:
    table = applied.table
    st.markdown(f"**{plain(table.title)}**: {count(len(table), 'row')}, with their clusters")
    downloads.tables(table, applied.added, analysis.dataset.schema, PurePath(table.title).stem)
    if notes:
        st.info(bullet_list(notes))
    names = changes.row_names(applied.clusters)
    if table.pictures is not None:
        _pictures(applied, names)
    both_files.show(analysis, applied, names)


def _pictures(applied: Applied, names: changes.Names) -> None:
    table, added = applied.table, applied.added
    archive = f"{PurePath(table.title).stem}-clusters.zip"
    downloads.offer("Pictures (zip)", archive, lambda: folders_zip(table, table.pictures, added))
    least_sure_first = added["confidence"].argsort().to_numpy()
    for name in sorted(set(names)):
        rows = least_sure_first[names[least_sure_first] == name]
        cut = (
            f", of which these are the {PICTURES_SHOWN} least sure"
            if len(rows) > PICTURES_SHOWN
            else ""
        )
        st.markdown(f"**{plain(name)}**: {count(len(rows), 'picture')}{cut}")
        picture_views.show_new_pictures(table, rows[:PICTURES_SHOWN])
