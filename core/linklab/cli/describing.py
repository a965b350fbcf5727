"""`linklab describe`: saved work, for those whom it is handed to."""

import sys
from argparse import Namespace

import pandas as pd

from linklab.cli.output import check_not_an_input, is_excel_name, write
from linklab.errors import InputError
from linklab.results.export.table_exports import CsvForm, figures_workbook
from linklab.results.rule.finding import tree_rule
from linklab.results.rule.showing import standing
from linklab.work import Work, load_workspace
from linklab.workspace.storage.workspace_file import is_workspace_name


def describe(arguments: Namespace) -> None:
    out, is_table = arguments.out, arguments.by is not None or arguments.codebook
    check_not_an_input(out, [arguments.work])
    if not is_workspace_name(arguments.work):
        raise InputError(
            f"Saved work ends in .linklab, but that is {arguments.work}. Make some with cluster --save."
        )
    if arguments.leaves is not None and arguments.sql is None:
        raise InputError("--leaves is the length of a rule. Add --sql.")
    if arguments.unquoted_names and arguments.sql is None:
        raise InputError("--unquoted-names is about a rule. Add --sql.")
    if not is_table and (is_excel_name(out) or arguments.for_excel):
        raise InputError("Only a table can be written for Excel. Add --by COL or --codebook.")
    work = load_workspace(arguments.work)
    if is_table:
        table = work.codebook() if arguments.codebook else work.profile(arguments.by).reset_index()
        write(_table_file(table, work, arguments), out)
    elif arguments.sql is not None:
        _write_sql(work, arguments)
    elif str(out).lower().endswith(".html"):
        from linklab.results.export.report import clustering_report

        write(clustering_report(work.analysis(), work.workspace.view.by_columns).encode(), out)
    else:
        write(f"{work!r}\n".encode(), out)


def _write_sql(work: Work, arguments: Namespace) -> None:
    from linklab.results.rule.dialects import database_for
    from linklab.results.rule.sql import rule_sql

    analysis = work.analysis()
    database = database_for(arguments.sql or None, unquoted_names=arguments.unquoted_names)
    rule = tree_rule(analysis, arguments.leaves)
    text, notes = rule_sql(analysis, rule, database)
    write(f"{text}\n".encode(), arguments.out)
    if not arguments.sql:
        notes.append("Some databases misread plain SQL. Name yours, as in --sql mysql.")
    for note in standing(analysis, rule), *notes:
        print("note:", note, file=sys.stderr)


def _table_file(table: pd.DataFrame, work: Work, arguments: Namespace) -> bytes:
    if is_excel_name(arguments.out):
        return figures_workbook(table)
    if arguments.for_excel:
        return CsvForm.of(work.workspace.dataset.table).text(table).encode("utf-8-sig")
    return CsvForm().text(table).encode()
