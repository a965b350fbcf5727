"""From a table to a matrix of features: the fitted encoders of all its columns, side by side."""

import copy
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from linklab.arrays import Bools, Floats, Ints
from linklab.caching import cached_property
from linklab.data.cells.odd_values import gap_codes
from linklab.data.cells.words import are_single_words
from linklab.data.encoders.base import Block, Encoder, Source
from linklab.data.encoders.categories import (
    CategoryEncoder,
    LevelsEncoder,
    OrdinalEncoder,
    SetEncoder,
)
from linklab.data.encoders.comparing import COMPARED_ROLES, compare_rows, rows_without_a_total
from linklab.data.encoders.cycles import CyclicEncoder
from linklab.data.encoders.embedding import EmbeddingEncoder
from linklab.data.encoders.evidence import FileEvidence
from linklab.data.encoders.filling import Filler
from linklab.data.encoders.numbers import AmountEncoder, DateEncoder, LogEncoder, NumberEncoder
from linklab.data.encoders.pictures import ContentEncoder, PictureEncoder
from linklab.data.encoders.places import PlaceEncoder, place_encoders
from linklab.data.encoders.texts import MeaningEncoder, WordsEncoder
from linklab.data.pictures.features import default_features
from linklab.data.schema import Schema
from linklab.data.table import Table
from linklab.data.vectors import missing
from linklab.data.wide import WIDE
from linklab.errors import InputError, Remedy
from linklab.limits import check_limit
from linklab.models.catalogue import MODELS
from linklab.wording import listed, plural

# The roles whose features a person can read. Each makes the encoder for a column.
ENCODERS: dict[str, Callable[[str], Encoder[Any]]] = {
    "number": NumberEncoder,
    "log": LogEncoder,
    "category": CategoryEncoder,
    "ordinal": OrdinalEncoder,
    "set": SetEncoder,
    "date": DateEncoder,
}
# These are clustered on too, but their features mean nothing singly.
BLOCK_ROLES = ("cyclic", "place", "text", "embedding")
FEATURE_ROLES = (*ENCODERS, *BLOCK_ROLES)


class Encoded(NamedTuple):
    X: Floats
    gaps: dict[str, Ints]
    """For each column that has any, the rows whose value was filled in."""
    source: Source
    """With the notes, and what else was met on the way."""
    known_share: Floats
    """For each row, the share of the columns in which it has a value."""
    is_blank: Bools
    """The rows without any value."""
    cells: dict[str, Bools]
    """For an embedding with gaps, (rows, its features): where they are."""
    n_without_total: int = 0


@dataclass(frozen=True, eq=False)
class Encoding:
    schema: Schema
    encoders: list[Encoder[Any]]
    filler: Filler | None = None
    """Without one, as in rules that earlier releases saved, a gap keeps its encoder's stand-in."""

    @classmethod
    def fit(cls, table: Table, schema: Schema) -> tuple["Encoding", Encoded]:
        """The encoding, and the features of the table that it was fitted to."""
        source = Source(table, schema)
        encoding = cls(schema, _encoders_for(table, schema))
        columns = [encoder.read(source) for encoder in encoding.encoders]
        _settle_gap_codes(encoding.encoders, columns, source)
        return encoding._learned(columns, source)

    def refit(self, table: Table, schema: Schema) -> tuple["Encoding", Encoded]:
        """For some of the rows. Cells are read as the whole table settled, and the rest is learned anew."""
        source = Source(table, schema)
        encoding = Encoding(schema, [copy.copy(each) for each in self.encoders])
        return encoding._learned([each.read(source) for each in encoding.encoders], source)

    def transform(self, table: Table, evidence: FileEvidence | None = None) -> Encoded:
        """The same features for other rows. Columns are found by name."""
        self.check_columns(table)
        source = Source(table, self.schema, evidence)
        blocks = (each.transform(source) for each in self.encoders)
        return self._finished(self._side_by_side(blocks, source))

    def for_new_rows(self, schema: Schema) -> "Encoding":
        """Encoders note what they meet, so this has copies of them."""
        return Encoding(schema, [copy.copy(each) for each in self.encoders], self.filler)

    @cached_property
    def feature_roles(self) -> list[str | None]:
        def role(encoder: Encoder[Any]) -> str | None:
            joint = {PlaceEncoder: "place", EmbeddingEncoder: "embedding"}
            return joint.get(type(encoder)) or self.schema.roles.get(encoder.column)

        return [role(encoder) for encoder in self.encoders for _ in encoder.names]

    def features_with(self, roles: Collection[str]) -> Ints:
        return np.flatnonzero([role in roles for role in self.feature_roles])

    def comparable(self, way: str) -> Ints:
        """Very many like columns, such as a spectrum, are compared without the numbers beside them."""
        if way != "values" and len(vector := self.features_with(["embedding"])):
            return vector
        return self.features_with(COMPARED_ROLES[way])

    @cached_property
    def compared(self) -> Ints:
        """The features that are shares, or have had their row's level taken off."""
        return self.comparable(self.schema.compare)

    def _learned(self, columns: list[Any], source: Source) -> tuple["Encoding", Encoded]:
        for index, encoder in enumerate(self.encoders):
            encoder.learn(columns[index])
        # Each column is let go once it is encoded, so that the table is not held twice over.
        blocks = (encoder.encode(columns.pop(0), source) for encoder in self.encoders)
        return self._with_filler(self._side_by_side(blocks, source))

    def _with_filler(self, encoded: Encoded) -> tuple["Encoding", Encoded]:
        """A wide table without gaps is spared the cost, and later gaps in it matter little."""
        roles = [*ENCODERS, "cyclic", "place", *(["embedding"] if encoded.cells else [])]
        features, encoding = self.features_with(roles), self
        if len(features) and (encoded.gaps or len(features) < WIDE):
            names = np.array(self.column_groups)[features]
            is_category = np.isin(names, self.schema.columns_with("category"))
            column_of, is_gap = (
                np.unique(names, return_inverse=True)[1],
                self._is_gap(encoded, features),
            )
            filler = Filler.fit(encoded.X, features, column_of, is_category, is_gap)
            encoding = replace(self, filler=filler)
        return encoding, encoding._finished(encoded)

    def _finished(self, encoded: Encoded) -> Encoded:
        if self.filler and encoded.gaps:
            self.filler.fill(encoded.X, self._is_gap(encoded, self.filler.features))
        compare_rows(encoded.X, self.compared, self.schema.compare)
        return encoded

    def _is_gap(self, encoded: Encoded, features: Ints) -> Bools:
        is_gap = np.zeros((len(encoded.X), len(features)), dtype=bool)
        for place, feature in enumerate(features.tolist()):
            column = self.column_groups[feature]
            if column in encoded.cells:  # the embedding comes last
                is_gap[:, place] = encoded.cells[column][:, feature - encoded.X.shape[1]]
            elif (rows := encoded.gaps.get(column)) is not None:
                is_gap[rows, place] = True
        return is_gap

    def check_columns(self, table: Table) -> None:
        if self.schema.features and table.pictures is None:
            raise InputError(f"This work is about pictures, and {table.title} is a table.")
        if absent := [name for name in self.columns if name not in table.frame]:
            names = listed([f"“{name}”" for name in absent])
            raise InputError(
                f"{table.title} lacks the {plural('column', len(absent))} {names}. "
                f"It has {listed(table.columns, most=30)}. Add or rename what is missing.",
                columns=absent,
            )

    @cached_property
    def columns(self) -> list[str]:
        """Those that are clustered on."""
        return [name for name, role in self.schema.roles.items() if role in FEATURE_ROLES]

    @cached_property
    def by_column(self) -> dict[str, Encoder[Any]]:
        return {encoder.column: encoder for encoder in self.encoders}

    @cached_property
    def feature_names(self) -> list[str]:
        return [name for encoder in self.encoders for name in encoder.names]

    @cached_property
    def column_groups(self) -> list[str]:
        return [name for encoder in self.encoders for name in encoder.attributes]

    def _side_by_side(self, blocks: Iterable[Block], source: Source) -> Encoded:
        n_rows, width = len(source.table), len(self.feature_names)
        if source.table.pictures is None:  # pictures were scaled to fit when they were read
            advice = "Ignore some columns (a category takes one for each level), or use fewer rows."
            check_limit("cells", n_rows * width, advice)
        X, gaps, start = np.empty((n_rows, width)), {}, 0
        n_gaps, n_empty, cells = np.zeros(n_rows), np.zeros(n_rows, np.int64), {}
        for encoder, block in zip(self.encoders, blocks, strict=True):
            X[:, start : start + len(block.names)] = block.values
            start += len(block.names)
            if block.is_empty is not None:
                n_empty += block.is_empty
            if not block.gaps.any():
                continue
            gaps[encoder.column] = np.flatnonzero(block.gaps)
            n_gaps += block.gaps if block.cells is None else block.cells.mean(axis=1)
            if block.is_empty is None:
                n_empty += block.gaps
            if block.cells is not None:
                cells[encoder.column] = block.cells
        # Where nothing but choices is asked, to tick none is an answer.
        is_blank = (n_empty == len(self.encoders)) & (n_gaps > 0)
        known_share = np.where(is_blank, 0, 1 - n_gaps / len(self.encoders))
        encoded = Encoded(X, gaps, source, known_share, is_blank, cells)
        return encoded if self.schema.compare == "values" else self._comparable(encoded, n_empty)

    def _comparable(self, encoded: Encoded, n_empty: Ints) -> Encoded:
        """A row whose total is 0 has no shares, so it gets a gap in each of those columns."""
        X, features = encoded.X, self.compared
        names = [self.feature_names[j] for j in features]
        is_gap = self._is_gap(encoded, features)
        rows = np.flatnonzero(rows_without_a_total(X[:, features], is_gap, names, encoded.source))
        if not len(rows):
            return encoded
        columns = dict.fromkeys(self.column_groups[j] for j in features)
        for column in columns:
            encoded.gaps[column] = np.union1d(encoded.gaps.get(column, rows), rows)
            if column in encoded.cells:
                encoded.cells[column][rows] = True
        n_lost = len(columns) * (1 - is_gap[rows].mean(axis=1))
        encoded.is_blank[rows] = n_empty[rows] + np.ceil(n_lost - 1e-9) >= len(self.encoders)
        left = encoded.known_share[rows] - n_lost / len(self.encoders)
        encoded.known_share[rows] = np.where(encoded.is_blank[rows], 0, left.clip(0))
        return encoded._replace(n_without_total=len(rows))


def _settle_gap_codes(encoders: list[Encoder[Any]], columns: list[Any], source: Source) -> None:
    """It takes all the columns to tell a code from a real value."""
    read = list(zip(encoders, columns, strict=True))
    guessing = {e.column: e for e in encoders if isinstance(e, NumberEncoder) and e.is_guessing}
    others = [v for e, v in read if isinstance(e, AmountEncoder) and e.column not in guessing]
    # Lazily, since few tables have a suspect value. Each common level of a category is a column.
    levels = (
        1.0 * (values[0] == level)
        for encoder, values in read
        if isinstance(encoder, LevelsEncoder)
        for level in range(min(len(values[1]), 6))
    )
    amounts = {e.column: values for e, values in read if e.column in guessing}
    for name, (sure, doubtful) in gap_codes(amounts, chain(others, levels)).items():
        if source.table.is_from_frame:  # it has a way of its own to mark a gap
            sure, doubtful = [], sure + doubtful
        real = source.worded_values.get(name, ())  # “99+” is no code
        guessing[name].codes = [code for code in sure if code not in real]
        source.doubtful_codes[name] = [code for code in doubtful if code not in real]


def _encoders_for(table: Table, schema: Schema) -> list[Encoder[Any]]:
    """Until a model's vectors have come, the features that need no model stand in."""
    has_vectors = not missing(table, schema)
    if table.pictures is not None:
        if used := [name for name, role in schema.roles.items() if role in FEATURE_ROLES]:
            raise InputError(
                "Pictures are clustered by how they look. Make that column a label or shown only.",
                columns=used,
            )
        if schema.features != "content":
            return [PictureEncoder(schema.features or "pixels")]
        return [
            ContentEncoder() if has_vectors else PictureEncoder(default_features(table.pictures))
        ]

    encoders = [ENCODERS[role](name) for name, role in schema.roles.items() if role in ENCODERS]
    encoders += [CyclicEncoder(name) for name in schema.columns_with("cyclic")]
    encoders += place_encoders(schema.columns_with("place"))
    for name in schema.columns_with("text"):
        if (
            schema.text not in MODELS
            and table.columns == [name]
            and are_single_words(table.text(name))
        ):
            raise InputError(
                "This is a list of single words. They share no words, but can go by their meaning.",
                remedies=[Remedy("Compare them by meaning", {"text": "meaning"})],
            )
        if schema.text in MODELS and has_vectors:
            encoders.append(MeaningEncoder(name, schema.text))
        else:
            encoders.append(WordsEncoder(name))
    if columns := schema.columns_with("embedding"):
        encoders.append(EmbeddingEncoder(columns))
    if not encoders:
        raise InputError(
            "No column is a number, a category, a date or a text, so there is nothing to cluster."
        )
    return encoders
