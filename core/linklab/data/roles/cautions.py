"""Notes on what may not be as the user thinks, though the table could be read."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from linklab.data.cells.odd_values import has_long_tail, wild_rows
from linklab.data.cells.values import levels
from linklab.data.encoders.base import Source
from linklab.data.encoders.embedding import embedding_name
from linklab.data.encoders.encoding import Encoded, Encoding
from linklab.data.roles.guessing import ROLES, guesses
from linklab.data.schema import Schema
from linklab.data.table import Table
from linklab.data.wide import WIDE
from linklab.wording import listed

LONG_TAIL = "a log scale (the role log) would help, since a few values are very large"
HALF_A_PLACE = "a plain number, until a second column has the role place too"


class Caution(NamedTuple):
    column: str
    words: str
    """Without the column's name, so that columns with the same words can share a note."""


def cautions(whole: Table, features: Encoded, encoding: Encoding) -> Iterator[Caution]:
    """The roles were guessed from the `whole` table, and the features may be of some of its rows."""
    table, schema, names = features.source.table, encoding.schema, encoding.column_groups
    for name, guess in guesses(whole).items():
        is_half = guess.role == "place" and name in encoding.by_column
        if guess.is_surprising and schema.roles[name] == guess.role and not is_half:
            role = (
                "shown but not clustered on" if guess.role == "shown" else ROLES[guess.role].lower()
            )
            yield Caution(name, f"{role}, because {guess.reason}")

    source = Source(table, schema)
    for name in schema.columns_with("label"):
        text = table.text(name)
        if written := source.spellings(name, levels(text, schema.gap_keys(name, text))[0] < 0):
            yield Caution(
                name, f"{written} counts as no label; if it is a class, set the codes for a gap"
            )

    for name in schema.columns_with("place"):
        if name in encoding.by_column:
            yield Caution(name, HALF_A_PLACE)

    # Among very many columns, no single one decides. And a share is not what its cell says.
    amounts = np.setdiff1d(encoding.features_with(["number"]), encoding.compared).tolist()
    for j in amounts if len(amounts) < WIDE else ():
        values = features.X[:, j].copy()
        values[features.gaps.get(names[j], [])] = np.nan
        if has_long_tail(values):
            yield Caution(names[j], LONG_TAIL)
        for row in wild_rows(values):
            cell = f"{table.text(names[j]).iloc[row]} on {table.place(row)}"
            yield Caution(
                names[j],
                f"{cell} is far beyond all other values; if it is a slip, correct it or leave it out",
            )


def as_notes(found: list[Caution], schema: Schema) -> list[str]:
    by_words: dict[str, list[str]] = {}
    for column, words in found:
        by_words.setdefault(words, []).append(f"“{column}”")
    notes = [f"{listed(columns)}: {words}." for words, columns in by_words.items()]
    if columns := schema.columns_with("embedding"):
        notes.append(
            f"The {len(columns):,} columns “{embedding_name(columns)}” are taken as one embedding. They "
            "keep their relative spread, and are z-scored one by one only if you choose that scaling."
        )
    return notes
