"""A table whose columns have a meaning, ready to be clustered."""

import hashlib
import re
from collections.abc import Iterable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linklab.arrays import Bools, Floats, Ints, check_choice
from linklab.attributes import Attributes
from linklab.caching import cached_property
from linklab.data import vectors
from linklab.data.avoiding import relying_less
from linklab.data.cells.values import folded, levels
from linklab.data.encoders.encoding import ENCODERS, FEATURE_ROLES, Encoded, Encoding
from linklab.data.identity import needs_proof, proofs_of
from linklab.data.left_out import keeping_only, kept_rows
from linklab.data.pictures.features import Pixels, default_features
from linklab.data.reading_notes import reading_notes
from linklab.data.roles.cautions import Caution, cautions
from linklab.data.roles.guessing import ROLES, guess_roles, set_aside
from linklab.data.scaling import SCALINGS, Scaler
from linklab.data.schema import Schema
from linklab.data.table import Table
from linklab.data.together import pooled, units_of
from linklab.data.vectors import Need
from linklab.errors import InputError
from linklab.wording import listed


@dataclass(frozen=True)
class Cut:
    """How some rows were taken from a larger data set."""

    whole: str
    """Its key."""
    title: str
    column: str
    classes: list[str]


# Set for the board in a notebook, where a row without an ID must have the name that Python has for it.
BY_LABEL = ContextVar("by label", default=False)


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Rows of numbers, with their true labels if there are any.

    Attributes
    ----------
    X : ndarray of shape (n_rows, n_features)
        Unscaled, with each gap filled from the rest of its row, and a column for each level of a category.
    y : ndarray of shape (n_rows,) or None
    feature_names, column_groups : list of str
        For each column of X, its name and the table's column that it came from.
    notes : tuple of str
        What was skipped, assumed or filled in while reading.
    name, description, credit : str
    """

    name: str
    table: Table
    encoding: Encoding
    encoded: Encoded
    description: str = ""
    credit: str = ""
    is_built_in: bool = False
    illustrations: Pixels | None = None
    """Pictures that only show what the columns hold."""
    awaited: tuple[Need, ...] = ()
    """The models that the schema asks for and that have not been run. Simpler features stand in."""
    own_key: str = ""
    """Keeps an assignment apart from other work on the same rows."""
    shared_as: str = ""
    """If visitors may share what is computed from it: a name that only this content can have."""
    cut: Cut | None = None
    part_of: "Dataset | None" = None
    """The same with all its rows, if the schema leaves some out."""

    @classmethod
    def of(cls, table: Table, schema: Schema, **about: Any) -> "Dataset":
        """Roles that `schema` leaves open are guessed."""
        if schema.left_out:
            return cls.of(table, replace(schema, left_out=None), **about).with_schema(schema)
        schema = replace(schema, roles=complete_roles(table, schema.roles))
        orders = {find_column(table.columns, name): order for name, order in schema.orders.items()}
        # In the schema, the file's own orders are saved with the work.
        schema = replace(schema, orders=table.declared_orders | orders)
        if table.pictures is not None and not schema.features:
            schema = replace(schema, features=default_features(table.pictures))
        for entry in schema.missing or ():
            if column := entry.rpartition("=")[0]:
                find_column(table.columns, column)
        return cls._encoded(table, *Encoding.fit(table, schema), **about)

    @classmethod
    def _encoded(
        cls, table: Table, encoding: Encoding, features: Encoded, **about: Any
    ) -> "Dataset":
        name, awaited = about.pop("name", table.title), vectors.missing(table, encoding.schema)
        dataset = cls(name, table, encoding, features, awaited=awaited, **about)
        dataset._check_ids()
        return dataset

    @classmethod
    def finished(cls, table: Table, schema: Schema, **about: Any) -> "Dataset":
        """Like `of`, but any model that the schema asks for is run first."""
        schema = replace(schema, roles=complete_roles(table, schema.roles))
        vectors.fill(table, schema)
        return cls.of(table, schema, **about)

    def with_schema(self, schema: Schema) -> "Dataset":
        """The same table with other roles or rows, or with the vectors that were awaited."""
        whole = self.whole
        if schema == self.schema and self.awaited == vectors.missing(whole.table, schema):
            return self
        kept = "name", "description", "credit", "is_built_in", "illustrations", "own_key", "cut"
        about = {key: getattr(whole, key) for key in (*kept, "shared_as")}
        if not schema.left_out:
            return (
                whole.with_schema(schema) if self.part_of else self.of(self.table, schema, **about)
            )

        whole = whole.with_schema(replace(schema, left_out=None))
        rows = kept_rows(schema, len(whole))
        if len(rows) < 2:
            raise InputError("At least two rows must be left to cluster.")
        if whole.illustrations is not None:
            about["illustrations"] = whole.illustrations[rows]
        table, schema = whole.table.take(rows), replace(whole.schema, left_out=schema.left_out)
        return self._encoded(table, *whole.encoding.refit(table, schema), part_of=whole, **about)

    def compared_by(self, way: str) -> "Dataset":
        """With X as "values", as "shares" of each row's total, or as "shape": less the row's level."""
        return self.with_schema(replace(self.schema, compare=way))

    def without(self, rows: Iterable[int]) -> "Dataset":
        """The data set without the rows at these positions."""
        return self.only(np.delete(self.positions, list(rows)))

    def only(self, positions: Ints) -> "Dataset":
        """Of the whole table, the rows at these positions."""
        return self.with_schema(keeping_only(self.schema, positions, len(self.whole)))

    @property
    def X(self) -> Floats:
        return self.encoded.X

    @property
    def gaps(self) -> dict[str, Ints]:
        return self.encoded.gaps

    @property
    def known_share(self) -> Floats:
        return self.encoded.known_share

    @property
    def is_blank(self) -> Bools:
        return self.encoded.is_blank

    @cached_property
    def cautions(self) -> tuple[Caution, ...]:
        """Only when asked for, since they guess every role, which saved work has no other need of."""
        if self.is_built_in:
            return ()
        return tuple(cautions(self.whole.table, self.encoded, self.encoding))

    @cached_property
    def notes(self) -> tuple[str, ...]:
        return reading_notes(self.encoding, self.encoded, self.cautions)

    @property
    def whole(self) -> "Dataset":
        return self.part_of or self

    @cached_property
    def positions(self) -> Ints:
        """Where each row stands in the whole table."""
        return kept_rows(self.schema, len(self.whole))

    @cached_property
    def rows_at(self) -> Ints:
        """For each row of the whole table, its position here, or −1 if it is left out."""
        rows = np.full(len(self.whole), -1)
        rows[self.positions] = np.arange(len(self))
        return rows

    def __len__(self) -> int:
        return len(self.X)

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {len(self):,} rows, {len(self.feature_names):,} features>"

    def features(
        self, scaling: str = "standard", rely_less: Mapping[str, bool] | None = None
    ) -> Floats:
        """X under a scaling: "none", "standard" or "range". A category weighs as one column.

        "blocks" is "standard", but for an embedding being scaled as one column too. `rely_less` maps
        columns to the `trace` of `Work.rely_less`. Rows that are kept together get their mean.
        """
        check_choice("scaling", scaling, list(SCALINGS))
        if scaling not in self._scalers:
            self._scalers[scaling] = self.scaler(scaling)
        X = self._scalers[scaling].transform(self.X)
        X = relying_less(self, X, rely_less) if rely_less else X
        return X if self.units is None else pooled(X, self.units)

    @cached_property
    def _scalers(self) -> dict[str, Scaler]:
        return {}

    @cached_property
    def units(self) -> Ints | None:
        """For each row, the first of those that a column with the role "together" ties it to."""
        return units_of(self.table, self.schema)

    def scaler(self, scaling: str, rows: Ints | slice = slice(None)) -> Scaler:
        # Under "standard", each column of an embedding has a scale of its own.
        apart = set(self.schema.columns_with("embedding")) if scaling == "standard" else set()
        named = zip(self.feature_names, self.column_groups, strict=True)
        units = Attributes.of(self.X.shape[1], None, [f if f in apart else g for f, g in named])
        is_bounded = self.is_level | ~self.is_readable
        is_bounded[self.encoding.features_with(["place"])] = False
        return Scaler.fit(self.X[rows], scaling, units, is_bounded)

    @property
    def schema(self) -> Schema:
        return self.encoding.schema

    @property
    def feature_names(self) -> list[str]:
        return self.encoding.feature_names

    @property
    def column_groups(self) -> list[str]:
        return self.encoding.column_groups

    @cached_property
    def is_gap(self) -> Bools:
        """Like X: where it holds a filled value, which is no evidence."""
        if not self.gaps:
            return np.broadcast_to(False, self.X.shape)
        is_gap = np.zeros(self.X.shape, dtype=bool)
        for feature, column in enumerate(self.column_groups):
            is_gap[self.gaps.get(column, []), feature] = True
        return is_gap

    @cached_property
    def is_level(self) -> Bools:
        return np.array(
            [self.schema.roles.get(name) in ("category", "set") for name in self.column_groups]
        )

    @cached_property
    def is_readable(self) -> Bools:
        """For each feature, whether it means something by itself, unlike a pixel or a part of a vector."""
        return np.array([self.schema.roles.get(name) in ENCODERS for name in self.column_groups])

    @property
    def pictures(self) -> Pixels | None:
        return self.illustrations if self.table.pictures is None else self.table.pictures

    @property
    def key(self) -> str:
        """Names the rows, whatever the roles. Pairs belong to this."""
        if self.own_key:
            return self.own_key
        return self.name if self.is_built_in else self.whole.table.fingerprint

    @cached_property
    def fingerprint(self) -> str:
        about = self.key, self.schema, self.awaited, self.shared_as
        return hashlib.sha256(repr(about).encode()).hexdigest()[:16]

    @property
    def is_shared(self) -> bool:
        """An upload's key does not cover all that its file holds."""
        return self.is_built_in or bool(self.shared_as)

    @cached_property
    def attributes(self) -> Attributes:
        return Attributes.of(self.X.shape[1], None, self.column_groups)

    def column_with(self, role: str) -> str | None:
        return next((name for name, its in self.schema.roles.items() if its == role), None)

    @cached_property
    def labels(self) -> tuple[Ints, list[str]] | None:
        """The true labels as codes (−1 for a gap) and names."""
        column = self.column_with("label")
        if column is None:
            return None
        text = self.table.text(column)
        found = levels(text, self.schema.gap_keys(column, text))
        return found if found[1] else None

    @property
    def label_codes(self) -> Ints | None:
        return self.labels[0] if self.labels else None

    @property
    def complete_labels(self) -> Ints | None:
        return self.labels[0] if self.labels and self.labels[0].min() >= 0 else None

    @cached_property
    def y(self) -> NDArray[Any] | None:
        return np.array([*self.labels[1], ""])[self.labels[0]] if self.labels else None

    @cached_property
    def ids(self) -> list[str] | None:
        column = self.column_with("id")
        return None if column is None else self.table.text(column).tolist()

    @cached_property
    def ids_need_proof(self) -> bool:
        column = self.column_with("id")
        return column is not None and needs_proof(self.table, column)

    def proofs(self, rows: Sequence[int]) -> list[str]:
        return proofs_of(self.table, self.encoding.columns, rows)

    def row_name(self, row: int) -> str:
        """What people call a row, in files and on screen."""
        if self.ids:
            return self.ids[row]
        return self._labels[self.positions[row]] if BY_LABEL.get() else str(self.positions[row] + 1)

    @property
    def _labels(self) -> list[str]:
        return self.whole.table.index_labels

    def why_left_out(self, position: int) -> str:
        """To follow the name of a row of the whole table."""
        if self.whole.is_blank[position]:
            return "has no value in any column that is in use, and so no cluster."
        return "is left out here. Bring it back first."

    def find_row(self, name: str) -> int:
        if self.part_of:
            position = self.part_of.find_row(name)
            if (row := self.rows_at[position]) < 0:
                raise InputError(f"Row “{name.strip()}” {self.why_left_out(position)}")
            return int(row)
        name = name.strip()
        if self.ids:
            found = self._rows_by_id.get(name)
            if found is None:
                found = self._rows_by_loose_id.get(_loose(name))
            if found is None:
                raise InputError(
                    f"There is no row “{name}”: rows are named by the column "
                    f"“{self.column_with('id')}”, such as “{self.ids[0]}”."
                )
            return found
        if BY_LABEL.get():
            if name not in self._labels:
                raise InputError(
                    f"There is no row “{name}”: rows go by their labels, such as “{self._labels[0]}”."
                )
            return self._labels.index(name)
        grouped = re.fullmatch(r"[1-9]\d{0,2}(?:[, ]\d{3})+", name)
        try:
            number = float(re.sub("[, ]", "", name) if grouped else name.replace(",", "."))
        except ValueError:
            number = 0
        row = int(number) if number % 1 == 0 else 0
        if not 1 <= row <= len(self):
            raise InputError(
                f"There is no row “{name}”: rows are numbered from 1 to {len(self):,}."
            )
        return row - 1

    @cached_property
    def _rows_by_id(self) -> dict[str, int]:
        return {name: row for row, name in enumerate(self.ids or ())}

    @cached_property
    def _rows_by_loose_id(self) -> dict[str, int | None]:
        loose: dict[str, int | None] = {}
        for row, name in enumerate(map(_loose, self.ids or ())):
            loose[name] = None if name in loose else row
        return loose

    def _check_ids(self) -> None:
        if (column := self.column_with("id")) is None:
            return
        text = self.table.text(column)
        if (bad := text.duplicated().to_numpy() | (text == "").to_numpy()).any():
            row = int(bad.argmax())
            problem = f"repeats “{text.iloc[row]}”" if text.iloc[row] else "has none"
            raise InputError(
                f"“{column}” cannot be the ID, because {self.table.place(row)} {problem}. "
                "Correct the data, or make the column shown only.",
                lines=[self.table.lines[row]],
                columns=[column],
            )


def without_blank_rows(dataset: Dataset, positions: Ints, answered: Iterable[int] = ()) -> Schema:
    """The schema for those of these rows of the whole table that have a value, or an answer."""
    whole = dataset.whole
    blank = np.setdiff1d(np.flatnonzero(whole.is_blank), list(answered))
    if len(kept := positions[~np.isin(positions, blank)]) < 2:
        kept, blank = positions, blank[:0]
    return keeping_only(dataset.schema, kept, len(whole), blank)


def complete_roles(
    table: Table, chosen: dict[str, str], usual: dict[str, str] | None = None
) -> dict[str, str]:
    known = set(table.columns)
    chosen = {
        name if name in known else find_column(table.columns, name): role
        for name, role in chosen.items()
    }
    for name, role in chosen.items():
        check_choice(f"The role of “{name}”", role, list(ROLES))
    roles = dict(usual or dict.fromkeys(table.columns, ""))
    if not usual and len(chosen) < len(roles):
        roles = guess_roles(table)
    for role in "id", "label":
        holders = [name for name in chosen if chosen[name] == role]
        if len(holders) > 1:
            raise InputError(f"Only one column can be the {ROLES[role]}, not {listed(holders)}.")
    roles = Schema(roles).roles_with(chosen)
    if not usual and len(chosen) < len(roles) and set(roles.values()).isdisjoint(FEATURE_ROLES):
        roles |= set_aside(table, roles) | chosen  # she has turned the messages off
    return roles


def find_column(columns: list[str], name: str) -> str:
    """The column that someone means: case and spacing do not matter unless they must."""
    if name in columns:
        return name
    alike = [each for each in columns if _loose(each) == _loose(str(name))]
    if len(alike) != 1:
        raise InputError(
            f"There is no column “{name}”. The columns are {listed(columns, most=30)}."
        )
    return alike[0]


def _loose(name: str) -> str:
    """Forgives what a spreadsheet does to a name: lost leading zeros, an added .0 or apostrophe."""
    return re.sub(r"^0+(?=\d)|\.0$|_", "", folded(name).lstrip("'"))
