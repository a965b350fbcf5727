"""The commands and their flags."""

import argparse
from typing import Any, NoReturn

from linklab import __version__
from linklab.data.cells.words import TEXT_KINDS
from linklab.data.encoders.comparing import COMPARISONS
from linklab.data.pictures.features import IMAGE_FEATURES
from linklab.data.scaling import SCALINGS
from linklab.workspace.fitting.methods import METHODS


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # A new flag would break scripts that shortened an old one.
        super().__init__(**options, allow_abbrev=False)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"linklab: {message} (see {self.prog} --help)\n")


def build_parser() -> Parser:
    parser = Parser(
        prog="linklab",
        description="Clustering with human guidance. With no command, opens the app.",
    )
    parser.add_argument("--version", action="version", version=f"linklab {__version__}")
    parser.add_argument("--port", type=int, help="default: the first free one from 8501")
    parser.add_argument("--host", default="127.0.0.1", help="default: this computer only")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    commands = parser.add_subparsers(dest="command", title="commands")
    cluster = commands.add_parser(
        "cluster",
        help="cluster a table or pictures",
        description="Prints the table as CSV, with a column `cluster` (from 1). Notes go to stderr.",
        epilog="example: linklab cluster customers.xlsx --k 4 --pairs pairs.csv --out clusters.xlsx",
    )
    _add_data_options(cluster, prints_table=True)
    cluster.add_argument(
        "--confidence", action="store_true", help="add `confidence` and `placed by`"
    )
    cluster.add_argument(
        "--save", metavar="WORK.linklab", help="also save the work, to apply it later"
    )
    apply = commands.add_parser(
        "apply",
        help="give new rows the clusters of saved work",
        description="Prints the new table as CSV, with `cluster`, `confidence` and `unfamiliar`.",
        epilog="example: linklab apply november.linklab december.xlsx --out segments.csv",
    )
    apply.add_argument("work", metavar="WORK.linklab", help="from the app or from cluster --save")
    apply.add_argument("data", metavar="NEW", help="a table, or a folder or archive of pictures")
    _add_table_output(apply)
    _add_reading_options(apply)
    _add_describe(commands)
    score = commands.add_parser(
        "score",
        help="say how useful a set of pairs is",
        description="Prints informativeness, coherence and what the pairs did to the clustering.",
        epilog="example: linklab score iris --k 3 --pairs pairs.csv --json",
    )
    _add_data_options(score, prints_table=False)
    score.add_argument("--json", action="store_true", help="print JSON; what is undefined is null")
    mark = commands.add_parser(
        "mark",
        help="mark the hand-ins for an assignment",
        description="Prints a line of CSV for each hand-in. What could not be used goes to stderr.",
        epilog="example: linklab mark corners form-export.csv --out marks.csv",
    )
    mark.add_argument(
        "assignment",
        metavar="ASSIGNMENT",
        help="its link, a file that holds the link, your copy for marking, or a ready one's name",
    )
    mark.add_argument(
        "handins", metavar="HANDINS", nargs="+", help="files that hold links, folders, or links"
    )
    mark.add_argument("--out", metavar="FILE", help="write here instead")
    reproduce = commands.add_parser(
        "reproduce",
        help="rerun a paper's experiments",
        description="Writes summary.csv, trials.csv and report.html, with the published figures beside ours.",
        epilog="example: linklab reproduce utility --out results",
    )
    add = reproduce.add_argument
    add("experiment", choices=["utility", "preferences", "faces"])
    add("--out", metavar="DIR", required=True)
    add(
        "--trials",
        type=int,
        metavar="N",
        help="default: 1000 (and 5000 sets of 3 pairs), 20 or 100",
    )
    add("--data-dir", metavar="DIR", help="holds Pima, Soybean-small and Protein, or the CMU faces")
    add(
        "--protocol",
        choices=["authors", "ours"],
        default="authors",
        help="run the methods of utility and faces as the paper's authors did (the default), "
        "or with LinkLab's defaults",
    )
    add("--jobs", type=int, default=-1, metavar="N", help="processes; default: one per core")
    add("--seed", type=int, default=0, metavar="N", help="default: 0")
    return parser


def _add_describe(commands: Any) -> None:
    describe = commands.add_parser(
        "describe",
        help="hand saved work over: figures by a column, a rule in SQL, or a codebook",
        description="Without a choice, prints an overview, or with --out FILE.html writes the report.",
        epilog="example: linklab describe segments.linklab --sql postgres",
    )
    describe.add_argument("work", metavar="WORK.linklab", help="from the app or cluster --save")
    choice = describe.add_mutually_exclusive_group().add_argument
    choice("--by", metavar="COL", help="the clusters by any column, as CSV")
    choice("--sql", metavar="DIALECT", nargs="?", const="", help="one CASE expression")
    choice("--codebook", action="store_true", help="each theme with keywords and quotes, as CSV")
    add = describe.add_argument
    add(
        "--leaves",
        type=int,
        metavar="N",
        help="with --sql; default: the fewest that keep every cluster and agree on 90%%",
    )
    add(
        "--unquoted-names",
        action="store_true",
        help="with --sql; the table was created without quotes round its column names",
    )
    add("--out", metavar="FILE", help="write here instead; .xlsx gives Excel")
    _add_for_excel(describe)


def _add_for_excel(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--for-excel",
        action="store_true",
        help="CSV as the app writes it: with a byte-order mark, and semicolons if the table had them",
    )


def _add_data_options(parser: argparse.ArgumentParser, *, prints_table: bool) -> None:
    add = parser.add_argument
    kinds = "a built-in name such as iris, a table, texts or pictures"
    add("data", metavar="DATA", help=f"{kinds}; or saved work" if prints_table else kinds)
    add("--k", type=int, help="the number of clusters; default: LinkLab chooses")
    add(
        "--min-size",
        metavar="N|P%",
        help="the fewest rows of an unnamed cluster, such as 30 or 5%%",
    )
    add(
        "--pairs",
        metavar="FILE",
        help="columns a,b,kind: IDs or rows from 1, must or cannot",
    )
    add("--groups", metavar="FILE", help="columns row,group and, if needed, about,where,parent")
    add("--preferences", metavar="FILE", help="columns more,less,margin")
    add(
        "--method",
        choices=METHODS,
        default="auto",
        metavar="NAME",
        help=f"{', '.join(METHODS)} (default: auto, which is LinkLab's own)",
    )
    add("--seed", type=int, default=0, metavar="N", help="default: 0")
    add(
        "--scale",
        choices=SCALINGS,
        help="default: standard for tables, blocks with an embedding, otherwise none",
    )
    add(
        "--compare", choices=COMPARISONS, help="rows by their values (the default), shares or shape"
    )
    if prints_table:
        _add_table_output(parser)
    else:
        add("--out", metavar="FILE", help="write here instead")
    add(
        "--features",
        choices=IMAGE_FEATURES,
        help="for pictures; by default chosen from their size and colour; content downloads a model",
    )
    add("--text", choices=TEXT_KINDS, help="how texts are compared; all but words download a model")
    add = parser.add_argument_group("columns (the rest are guessed)").add_argument
    add("--id", metavar="COL", help="names the rows")
    add("--label", metavar="COL", help="true labels, used for scoring only")
    add("--ignore", metavar="COL", action="append", default=[], help="leave out; may be repeated")
    roles = "number, log, category, ordinal, set, date, cyclic, place, text, embedding, id, label, together"
    add(
        "--role", metavar="COL=ROLE", action="append", default=[], help=f"{roles}, shown or ignored"
    )
    add(
        "--missing",
        metavar="CODE",
        action="append",
        help="a code for a gap, or COL=CODE, in place of the guessed ones; “nothing” makes NA real",
    )
    add("--order", metavar="COL=A<B<C", action="append", help="the levels of an ordinal column")
    _add_reading_options(parser)


def _add_table_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="FILE", help="write here instead; .xlsx gives Excel")
    _add_for_excel(parser)
    parser.add_argument(
        "--keep-workbook",
        action="store_true",
        help="with --out FILE.xlsx: a copy of the whole workbook, with the columns added",
    )


def _add_reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading (needed only where a message asks)").add_argument
    add("--sheet", metavar="NAME", help="which sheet of a workbook")
    add("--separator", metavar="CHAR", help="one character, tab or space")
    add("--encoding", metavar="NAME", help="such as windows-1252")
    add("--header-row", type=int, metavar="N", help="the header's line; 0 for none")
    add("--header-lines", type=int, metavar="N", help="how many lines the header has")
    add(
        "--keep-lines",
        type=_line_numbers,
        metavar="N,N",
        help="lines that are data, though taken for a header, a note or a total",
    )
    add(
        "--transpose",
        action="store_const",
        const=True,
        help="the file has a column for each sample",
    )
    add(
        "--short-rows",
        choices=["refuse", "fill"],
        default="refuse",
        help="rows with cells left off the end",
    )
    add("--decimal", choices=[".", ","], metavar="MARK", help=". or ,")
    add("--dates", choices=["day-first", "month-first"], help="how to read 01/02/2024")
    add(
        "--bad-values",
        choices=["refuse", "gap"],
        default="refuse",
        help="text among numbers or dates",
    )


def _line_numbers(text: str) -> list[int]:
    try:
        return [int(number) for number in text.split(",")]
    except ValueError:
        raise argparse.ArgumentTypeError(f"give line numbers such as 2,62, not “{text}”") from None
