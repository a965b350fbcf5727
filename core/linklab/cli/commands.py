"""What the command line does, through the same workspace as the pages."""

import json
import math
import sys
from argparse import Namespace
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

from linklab.cli.arguments import build_parser
from linklab.cli.marking import mark as mark
from linklab.cli.output import (
    check_keep_workbook,
    check_not_an_input,
    is_excel_name,
    write,
    write_excel,
)
from linklab.data.builtin import BUILT_IN, load_dataset
from linklab.data.dataset import Dataset
from linklab.data.roles import ROLES
from linklab.errors import InputError
from linklab.files.guidance import Imported, read_groups, read_pairs, read_preferences
from linklab.files.pictures.reading import is_picture_set, read_images
from linklab.files.spreadsheets import csv_blocks, csv_text
from linklab.files.tables import FILE_OPTIONS, read_bytes, read_table
from linklab.results.applying import Applier
from linklab.results.exports import cluster_columns, clustered_table
from linklab.results.saved_work import new_rows, opened
from linklab.results.table_exports import joined_table
from linklab.runtime.memory import keep_allocators_lean
from linklab.wording import count, listed, plural
from linklab.workspace.analysis import Analysis
from linklab.workspace.editing import Workspace
from linklab.workspace.scores import Scores
from linklab.workspace.workspace_file import save_workspace

Item = TypeVar("Item")

BAD_LINES_EXPLAINED = 5
CONVENTIONS = ("decimal", "dates", "bad_values")


def cluster(arguments: Namespace) -> None:
    check_not_an_input(arguments.out, _inputs(arguments))
    check_not_an_input(arguments.save, _inputs(arguments))
    if arguments.save and not _is_saved_work(arguments.save):
        raise InputError("--save writes a workspace. End its name with .linklab.")
    if (
        arguments.save
        and arguments.out
        and Path(arguments.save).resolve() == Path(arguments.out).resolve()
    ):
        raise InputError("--save and --out name the same file. Give one of them another name.")
    if arguments.keep_workbook:
        check_keep_workbook(arguments.out)
    keep_allocators_lean()
    is_saved = _is_saved_work(arguments.data)
    workspace = _saved(arguments) if is_saved else _workspace(arguments)
    analysis = workspace.analyse()
    if arguments.save:
        write(save_workspace(workspace), arguments.save)
    if arguments.keep_workbook or is_excel_name(arguments.out):
        table, schema = analysis.dataset.table, analysis.dataset.schema
        added = cluster_columns(analysis)
        write_excel(table, added, arguments.out, schema, keep_workbook=arguments.keep_workbook)
    else:
        write(csv_blocks(clustered_table(analysis)), arguments.out)
    if not is_saved:
        _print_notes(analysis)


def apply(arguments: Namespace) -> None:
    check_not_an_input(arguments.out, [arguments.work, arguments.data])
    if arguments.keep_workbook:
        check_keep_workbook(arguments.out)
    if not _is_saved_work(arguments.work):
        raise InputError(
            f"Saved work ends in .linklab and comes first, but that is {arguments.work}."
        )
    rule, path = opened(Path(arguments.work)).rule(), Path(arguments.data)
    applier = Applier(rule, **{name: getattr(arguments, name) for name in CONVENTIONS})
    options = {name: getattr(arguments, name) for name in FILE_OPTIONS}
    if arguments.keep_workbook or is_excel_name(arguments.out):
        [table] = new_rows(rule, path, whole=True, **options)
        added, schema = applier(table).added, rule.encoding.schema
        write_excel(table, added, arguments.out, schema, keep_workbook=arguments.keep_workbook)
    else:
        tables = (
            joined_table(each, applier(each).added) for each in new_rows(rule, path, **options)
        )
        parts = (csv_blocks(each, has_header=index == 0) for index, each in enumerate(tables))
        write(chain.from_iterable(parts), arguments.out)
    for note in applier.notes:
        print("note:", note, file=sys.stderr)


def score(arguments: Namespace) -> None:
    check_not_an_input(arguments.out, _inputs(arguments))
    if is_excel_name(arguments.out):
        raise InputError("Scores are written as text or JSON. Give --out a .txt or .json name.")
    if not (arguments.pairs or arguments.groups):
        raise InputError("There is nothing to score. Add --pairs FILE or --groups FILE.")
    analysis = _workspace(arguments).analyse()
    measured = Scores(analysis)
    report = measured.exact_report
    scores = {
        "informativeness": report.informativeness,
        "coherence": report.coherence,
        "coherence_is_estimate": report.is_estimate,
        "mean_overlap": report.mean_overlap,
        "must_links": len(report.must_link),
        "cannot_links": len(report.cannot_link),
        "pairs_satisfied": measured.n_satisfied,
        "rows_moved": len(measured.moved_rows),
    }
    for when, indices in zip(("before", "after"), measured.accuracy or (), strict=False):
        scores |= {f"{name}_{when}": value for name, value in indices._asdict().items()}
    defined = {name: None if math.isnan(value) else value for name, value in scores.items()}
    if arguments.json:
        text = json.dumps(defined, indent=2)
    else:
        lines = (
            f"{name.replace('_', ' '):24}{_readable(value)}" for name, value in defined.items()
        )
        text = "\n".join(lines)
    write(f"{text}\n".encode(), arguments.out)
    _print_notes(analysis)
    if defined["coherence"] is None:
        print("note: Coherence needs at least one must-link and one cannot-link.", file=sys.stderr)


def _readable(score: float | None) -> object:
    if score is None:
        return "undefined"
    return round(score, 4) if isinstance(score, float) else score


def reproduce(arguments: Namespace) -> None:
    from linklab.experiments.display import html_report
    from linklab.experiments.reproduce import reproduce as run_experiment

    def progress(share: float) -> None:
        print(f"{share:4.0%}", end="\r", file=sys.stderr)

    out = Path(arguments.out)
    out.mkdir(parents=True, exist_ok=True)
    result = run_experiment(
        arguments.experiment,
        n_trials=arguments.trials,
        data_dir=arguments.data_dir,
        random_state=arguments.seed,
        n_jobs=arguments.jobs,
        protocol=arguments.protocol,
        progress=progress if sys.stderr.isatty() else None,
    )
    files = {
        "summary.csv": csv_text(result.summary),
        "trials.csv": csv_text(result.trials),
        "report.html": html_report(result),
    }
    for name, text in files.items():
        write(text.encode(), out / name)
    n_failed = (result.trials["error"] != "").sum()
    for note in *result.notes, f"{n_failed:,} of {len(result.trials):,} trials failed.":
        print("note:", note, file=sys.stderr)
    print(out / "report.html")


def _inputs(arguments: Namespace) -> list[str | None]:
    return [arguments.data, arguments.pairs, arguments.groups, arguments.preferences]


def _is_saved_work(name: str) -> bool:
    return name.lower().endswith(".linklab")


def _saved(arguments: Namespace) -> Workspace:
    usual = vars(build_parser().parse_args(["cluster", arguments.data]))
    for name, value in vars(arguments).items():
        if value != usual[name] and name not in ("out", "save", "keep_workbook"):
            raise InputError(
                f"Saved work is printed as it was saved. Leave out --{name.replace('_', '-')}, "
                "or open the work in the app."
            )
    return opened(Path(arguments.data))


def _workspace(arguments: Namespace) -> Workspace:
    workspace = Workspace(_dataset(arguments))
    settings = workspace.settings
    scaling = arguments.scale or settings.scaling
    workspace.configure(
        k="auto" if arguments.k is None else arguments.k,
        method=arguments.method,
        seed=arguments.seed,
        scaling=scaling,
    )
    if arguments.groups:
        read = partial(read_groups, known={})
        workspace.import_answers(_whole(read, arguments.groups, workspace.dataset))
        if (k := workspace.settings.k) not in (arguments.k, "auto"):
            raise InputError(f"There are {k} groups. Raise --k to {k} or more, or leave it out.")
    if arguments.pairs:
        workspace.import_answers(_whole(read_pairs, arguments.pairs, workspace.dataset))
    if arguments.preferences:
        workspace.add_preferences(
            _whole(read_preferences, arguments.preferences, workspace.dataset)
        )
    if failure := workspace.analyse().failure:
        raise failure
    return workspace


def _dataset(arguments: Namespace) -> Dataset:
    roles = dict.fromkeys(arguments.ignore, "ignored")
    for assignment in arguments.role:
        name, equals, role = assignment.rpartition("=")
        if not equals:
            raise InputError(f"--role takes COL=ROLE, not “{assignment}”.")
        roles[name] = role
    roles |= {name: role for role in ("id", "label") if (name := getattr(arguments, role))}
    path = Path(arguments.data)
    is_pictures = is_picture_set(path)
    options = {
        name: getattr(arguments, name) for name in (*FILE_OPTIONS, *CONVENTIONS, "text", "missing")
    }
    if arguments.order:
        options["orders"] = dict(map(_order, arguments.order))
        roles |= dict.fromkeys(options["orders"], "ordinal")
    if path.exists() and not is_pictures:
        if arguments.features:
            raise InputError(f"--features is for pictures, and {path} is a table. Leave it out.")
        dataset = read_table(arguments.data, roles=roles, **options)
        if arguments.text and not dataset.column_with("text"):
            raise InputError("--text is for texts, and no column is one. Add --role COL=text.")
        return dataset
    if not is_pictures and arguments.data.lower() not in BUILT_IN:
        raise InputError(
            f"There is no file “{arguments.data}”. The built-in names are {', '.join(BUILT_IN)}."
        )
    for name, value in options.items():
        if value not in (None, "refuse"):
            raise InputError(f"--{name.replace('_', '-')} is for table files only. Leave it out.")
    read = read_images if is_pictures else load_dataset
    return read(arguments.data, roles=roles, features=arguments.features)


def _order(assignment: str) -> tuple[str, list[str]]:
    name, equals, steps = assignment.partition("=")
    if not equals or "<" not in steps:
        raise InputError(f"--order takes COL=low<middle<high, in quotes, not “{assignment}”.")
    return name, [step.strip() for step in steps.split("<")]


def _whole(
    read: Callable[[bytes, Dataset], Imported[Item]], path: str, dataset: Dataset
) -> list[Item]:
    items, bad_lines = read(read_bytes(path), dataset)
    if bad_lines:
        lines = [line for error in bad_lines for line in error.lines]
        problems = [error.problem for error in bad_lines[:BAD_LINES_EXPLAINED]]
        if others := lines[BAD_LINES_EXPLAINED:]:
            problems.append(f"Also bad: {plural('line', len(others))} {listed(others, most=50)}.")
        raise InputError(f"{path}: {' '.join(problems)}", lines=lines)
    return items


def _print_notes(analysis: Analysis) -> None:
    dataset = analysis.dataset
    notes = [*dataset.notes, *analysis.fit.notes]
    unused = {
        name: role
        for name, role in dataset.schema.roles.items()
        if role in ("id", "label", "shown")
    }
    if unused and not dataset.is_built_in:
        notes.append(
            f"Not clustered on: {listed([f'{name} ({ROLES[role]})' for name, role in unused.items()])}."
        )
    if analysis.settings.k == "auto":
        notes.append(
            f"Chose {count(len(analysis.clusters), 'cluster')}. Add --k for another number."
        )
    if analysis.preferences and not analysis.method.takes_preferences:
        notes.append("This method ignores preferences. Use --method auto, combined or preference.")
    for note in notes:
        print("note:", note, file=sys.stderr)
