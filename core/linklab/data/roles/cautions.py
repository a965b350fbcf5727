"""Notes on what may not be as the user thinks, though the table could be read."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from linklab.data.cells.odd_values import has_long_tail, wild_rows
from linklab.data.cells.values import level_key, levels
from linklab.data.encoders.base import Source
from linklab.data.encoders.categories import CategoryEncoder
from linklab.data.encoders.embedding import embedding_name
from linklab.data.encoders.encoding import Encoded, Encoding
from linklab.data.encoders.remarks import Kind, Remark
from linklab.data.roles.guessing import ROLES, guesses
from linklab.data.schema import Schema
from linklab.data.table import Table
from linklab.data.wide import WIDE
from linklab.wording import listed

LONG_TAIL = "a log scale (the role log) would help, since a few values are very large"
HALF_A_PLACE = "a plain number, until a second column has the role place too"
UNORDERED = (
    "the same answers, taken as unordered; if they are a scale, give them the role ordinal and "
    "their order (on the Columns page, with orders=, or with --order)"
)


class Caution(NamedTuple):
    column: str
    words: str
    """Without the column's name, so that columns with the same words can share a note."""
    kind: Kind = Kind.ADVICE
    brief: str = ""


def cautions(whole: Table, features: Encoded, encoding: Encoding) -> Iterator[Caution]:
    """The roles were guessed from the `whole` table, and the features may be of some of its rows."""
    table, schema, names = features.source.table, encoding.schema, encoding.column_groups
    for name, guess in guesses(whole).items():
        is_half = guess.role == "place" and name in encoding.by_column
        if guess.is_surprising and schema.roles[name] == guess.role and not is_half:
            role = (
                "shown but not clustered on" if guess.role == "shown" else ROLES[guess.role].lower()
            )
            kind, brief = Kind.ROLE, role
            if guess.role == "shown":
                kind, brief = Kind.NOT_USED, guess.reason
            yield Caution(name, f"{role}, because {guess.reason}", kind, brief)

    source = Source(table, schema)
    for name in schema.columns_with("label"):
        text = table.text(name)
        if written := source.spellings(name, levels(text, schema.gap_keys(name, text))[0] < 0):
            words = f"{written} counts as no label; if it is a class, set the codes for a gap"
            yield Caution(name, words, Kind.NO_LABEL)

    for name in _sharing_answers(encoding):
        yield Caution(name, UNORDERED, Kind.UNORDERED)

    for name in schema.columns_with("place"):
        if name in encoding.by_column:
            yield Caution(name, HALF_A_PLACE)

    # Among very many columns, no single one decides. And a share is not what its cell says.
    amounts = np.setdiff1d(encoding.features_with(["number"]), encoding.compared).tolist()
    for j in amounts if len(amounts) < WIDE else ():
        values = features.X[:, j].copy()
        values[features.gaps.get(names[j], [])] = np.nan
        if has_long_tail(values):
            yield Caution(names[j], LONG_TAIL, Kind.TAIL)
        for row in wild_rows(values):
            cell = f"{table.text(names[j]).iloc[row]} on {table.place(row)}"
            yield Caution(
                names[j],
                f"{cell} is far beyond all other values; if it is a slip, correct it or leave it out",
                Kind.WILD,
                cell,
            )


def _sharing_answers(encoding: Encoding) -> list[str]:
    """Three or more categories with the same few answers in words may be a scale that we do not know."""
    answers = {
        each.column: frozenset(map(level_key, each.levels))
        for each in encoding.encoders
        if isinstance(each, CategoryEncoder) and 3 <= len(each.levels) <= 11
    }
    found: set[str] = set()
    for whole in list(dict.fromkeys(answers.values()))[:WIDE]:
        # Letters such as A, C, G and T are codes, and yes, no and maybe need no order.
        are_words = max(map(len, whole)) > 3 or not all(map(str.isascii, whole))
        sharing = [name for name, own in answers.items() if own <= whole]
        if are_words and len(whole) >= 4 and len(sharing) >= 3:
            found.update(sharing)
    return [name for name in answers if name in found]


def as_remarks(found: Sequence[Caution], schema: Schema) -> list[Remark]:
    by_words: dict[str, list[str]] = {}
    for each in found:
        by_words.setdefault(each.words, []).append(f"“{each.column}”")
    texts = {words: f"{listed(columns)}: {words}." for words, columns in by_words.items()}
    remarks = [Remark(each.kind, each.column, texts[each.words], each.brief) for each in found]
    if columns := schema.columns_with("embedding"):
        text = (
            f"The {len(columns):,} columns “{embedding_name(columns)}” are taken as one embedding. They "
            "keep their relative spread, and are z-scored one by one only if you choose that scaling."
        )
        remarks.append(Remark(Kind.EMBEDDING, embedding_name(columns), text))
    return remarks
