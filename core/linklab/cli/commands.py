"""What the command line does, as a thin front on `Work`."""

import json
import math
import sys
from argparse import Namespace
from pathlib import Path

from linklab.cli.arguments import build_parser
from linklab.cli.describing import describe as describe
from linklab.cli.flags import as_flags
from linklab.cli.marking import mark as mark
from linklab.cli.output import (
    check_keep_workbook,
    check_not_an_input,
    is_excel_name,
    table_blocks,
    write,
    write_excel,
    write_whole,
)
from linklab.errors import InputError
from linklab.files.delimited.writing import csv_text
from linklab.files.tables import FILE_OPTIONS
from linklab.results.describe.notes import notes_on
from linklab.results.export.exports import added_columns
from linklab.runtime.memory import keep_allocators_lean
from linklab.work import Work, load_workspace
from linklab.workspace.applying.applier import Applier
from linklab.workspace.applying.new_rows import new_blocks, new_table_at
from linklab.workspace.scores import Scores
from linklab.workspace.storage.overwriting import save_over
from linklab.workspace.storage.workspace_file import is_workspace_name

CONVENTIONS = ("decimal", "dates", "bad_values")
NAMED_AS_IN_WORK = (
    *(
        "method",
        "seed",
        "min_size",
        "pairs",
        "groups",
        "preferences",
        "features",
        "text",
        "missing",
        "compare",
    ),
    *FILE_OPTIONS,
    *CONVENTIONS,
)


def cluster(arguments: Namespace) -> None:
    check_not_an_input(arguments.out, _inputs(arguments))
    check_not_an_input(arguments.save, _inputs(arguments))
    if arguments.save and not is_workspace_name(arguments.save):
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
    is_saved = is_workspace_name(arguments.data)
    work = _saved(arguments) if is_saved else _work(arguments)
    analysis = work.analysis()
    if arguments.save and (warning := save_over(work.workspace, arguments.save)):
        _print_notes([str(warning)])
    added = added_columns(analysis, with_confidence=arguments.confidence)
    if arguments.keep_workbook or is_excel_name(arguments.out):
        table, schema = analysis.dataset.whole.table, analysis.dataset.schema
        write_excel(table, added, arguments.out, schema, keep_workbook=arguments.keep_workbook)
    else:
        parts = [(analysis.dataset.whole.table, added)]
        write(table_blocks(parts, for_excel=arguments.for_excel), arguments.out)
    if not is_saved:
        _print_notes(_notes_on(work))


def apply(arguments: Namespace) -> None:
    check_not_an_input(arguments.out, [arguments.work, arguments.data])
    if arguments.keep_workbook:
        check_keep_workbook(arguments.out)
    if not is_workspace_name(arguments.work):
        raise InputError(
            f"Saved work ends in .linklab and comes first, but that is {arguments.work}."
        )
    conventions = {name: getattr(arguments, name) for name in CONVENTIONS}
    applier = Applier.of(load_workspace(arguments.work).workspace, **conventions)
    rule, path = applier.rule, Path(arguments.data)
    options = {name: getattr(arguments, name) for name in FILE_OPTIONS}
    if arguments.keep_workbook or is_excel_name(arguments.out):
        table = new_table_at(rule, path, **options)
        added, schema = applier(table).added, rule.encoding.schema
        write_excel(table, added, arguments.out, schema, keep_workbook=arguments.keep_workbook)
    else:
        blocks = new_blocks(applier, path, **options)
        parts = ((each, applier(each).added) for each in blocks)
        write_whole(table_blocks(parts, for_excel=arguments.for_excel), arguments.out)
    _print_notes(applier.notes)


def score(arguments: Namespace) -> None:
    check_not_an_input(arguments.out, _inputs(arguments))
    if is_excel_name(arguments.out):
        raise InputError("Scores are written as text or JSON. Give --out a .txt or .json name.")
    if is_workspace_name(arguments.data):
        raise InputError(
            f"Saved work has its scores already. Run: linklab describe {arguments.data}"
        )
    if not (arguments.pairs or arguments.groups):
        raise InputError("There is nothing to score. Add --pairs FILE or --groups FILE.")
    work = _work(arguments)
    measured = Scores(work.analysis())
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
    _print_notes(_notes_on(work))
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
    _print_notes([*result.notes, f"{n_failed:,} of {len(result.trials):,} trials failed."])
    print(out / "report.html")


def _inputs(arguments: Namespace) -> list[str | None]:
    return [arguments.data, arguments.pairs, arguments.groups, arguments.preferences]


def _saved(arguments: Namespace) -> Work:
    usual = vars(build_parser().parse_args(["cluster", arguments.data]))
    about_output = "out", "save", "keep_workbook", "for_excel", "confidence"
    for name, value in vars(arguments).items():
        if value != usual[name] and name not in about_output:
            raise InputError(
                f"Saved work is printed as it was saved. Leave out --{name.replace('_', '-')}, "
                "or open the work in the app."
            )
    return load_workspace(arguments.data)


def _work(arguments: Namespace) -> Work:
    roles = dict.fromkeys(arguments.ignore, "ignored")
    for assignment in arguments.role:
        name, equals, role = assignment.rpartition("=")
        if not equals:
            raise InputError(f"--role takes COL=ROLE, not “{assignment}”.")
        roles[name] = role
    roles |= {name: role for role in ("id", "label") if (name := getattr(arguments, role))}
    options = {name: getattr(arguments, name) for name in NAMED_AS_IN_WORK}
    if arguments.order:
        options["orders"] = dict(map(_order, arguments.order))
        roles |= dict.fromkeys(options["orders"], "ordinal")
    options["k"] = "auto" if arguments.k is None else arguments.k
    return Work(arguments.data, roles, scaling=arguments.scale, **options)


def _notes_on(work: Work) -> list[str]:
    analysis = work.analysis()
    notes = notes_on(analysis, analysis.dataset.row_name, lambda each: f"Add {as_flags(each)}.")
    return [*work.import_notes, *notes]


def _print_notes(notes: list[str]) -> None:
    for note in notes:
        print("note:", note, file=sys.stderr)


def _order(assignment: str) -> tuple[str, list[str]]:
    name, equals, steps = assignment.partition("=")
    if not equals or "<" not in steps:
        raise InputError(f"--order takes COL=low<middle<high, in quotes, not “{assignment}”.")
    return name, [step.strip() for step in steps.split("<")]
