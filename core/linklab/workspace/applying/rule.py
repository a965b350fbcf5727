"""Finished work as a rule for other rows: its encoders, scaling and clusters, all frozen."""

from dataclasses import dataclass, fields, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from linklab.arrays import Bools, Floats, Ints
from linklab.auto.prepare.far_rows import far_rows
from linklab.data.dataset import Dataset
from linklab.data.encoders.encoding import Encoding
from linklab.data.encoders.frozen import Arrays, frozen, thawed
from linklab.data.identity import agree, proofs_of
from linklab.data.maps.projection import drawn_rows
from linklab.data.scaling import Scaler
from linklab.data.table import Table
from linklab.errors import InputError
from linklab.workspace.analysis import Analysis
from linklab.workspace.applying.classifier import Classifier
from linklab.workspace.storage.migrations import Record

BLOCK_ROWS = 20_000


class Decisions(NamedTuple):
    labels: Ints
    confidence: Floats
    unfamiliar: Bools
    by_id: Bools
    against_values: Bools
    """Those that their ID put elsewhere than their values would have."""


@dataclass(frozen=True, eq=False)
class Rule:
    encoding: Encoding
    scaler: Scaler
    classifier: Classifier
    names: list[str | None]
    numbers: list[int]
    known_rows: NDArray[np.uint64]
    """A hash of each distinct row's features, in order."""
    known_labels: Ints
    by_hand: dict[str, int]
    """The cluster of each ID that was put in a group."""
    picture_shape: list[int] | None
    proofs: dict[str, str] | None = None
    """For each of those IDs, if a row must also have the same values. They come from the table."""

    @classmethod
    def of(cls, analysis: Analysis) -> "Rule":
        dataset, labels = analysis.dataset, analysis.labels
        if dataset.awaited:
            raise InputError("The pretrained model has not finished. Wait for it, or do without.")
        pictures = dataset.table.pictures
        # Whatever the method's scaling, a row can be unfamiliar in any column.
        usual = _usual_rows(dataset, labels)
        scaler = dataset.scaler("blocks" if pictures is None else "none", usual)
        # Of equal rows that the guidance parted, one that it did not speak of stands for all.
        order = np.argsort(
            np.isin(np.arange(len(labels)), list(analysis.guidance.answered_rows)), kind="stable"
        )
        known_rows, first = np.unique(_hashes(dataset.X)[order], return_index=True)
        placed = analysis.guidance.group_of if dataset.ids else {}
        return cls(
            dataset.encoding,
            scaler,
            Classifier.fit(scaler.transform(dataset.X[usual]), labels[usual]),
            list(analysis.clusters.names),
            analysis.numbers.tolist(),
            known_rows,
            labels[order[first]],
            {dataset.row_name(row): int(labels[row]) for row in placed},
            None if pictures is None else list(pictures.shape[1:]),
        ).with_proofs(dataset)

    def with_proofs(self, dataset: Dataset) -> "Rule":
        """From the data that it was made of."""
        if not (self.by_hand and dataset.ids_need_proof):
            return self
        proofs = dataset.proofs([dataset.find_row(name) for name in self.by_hand])
        return replace(self, proofs=dict(zip(self.by_hand, proofs, strict=True)))

    @property
    def id_column(self) -> str | None:
        return next(iter(self.encoding.schema.columns_with("id")), None)

    @property
    def only_text(self) -> str | None:
        """The column, if the work is about one column of texts."""
        texts = self.encoding.schema.columns_with("text")
        return texts[0] if len(texts) == 1 and texts == self.encoding.columns else None

    def decide(self, X: Floats, table: Table) -> Decisions:
        """X is the table's features. Each row is judged alone."""
        shares, unfamiliar = self.classifier(self.scaler.transform(X))
        labels, hashes = shares.argmax(axis=1), _hashes(X)
        place = np.searchsorted(self.known_rows, hashes).clip(max=len(self.known_rows) - 1)
        is_known = self.known_rows[place] == hashes
        labels[is_known], unfamiliar[is_known] = self.known_labels[place[is_known]], False
        confidence = shares[np.arange(len(labels)), labels]
        placed = self._placed(table)
        by_id = placed >= 0
        against_values = by_id & (placed != labels)
        labels[by_id], confidence[by_id] = placed[by_id], 1
        return Decisions(labels, confidence, unfamiliar, by_id, against_values)

    def _placed(self, table: Table) -> Ints:
        """−1 for a row that is none of those that were put in a group."""
        placed = np.full(len(table), -1)
        if not self.by_hand or self.id_column not in table.columns:
            return placed
        ids = table.text(self.id_column or "")
        rows = np.flatnonzero(ids.isin(list(self.by_hand))).tolist()
        names = ids.iloc[rows].tolist()
        placed[rows] = [self.by_hand[name] for name in names]
        if self.proofs:
            found = zip(rows, names, proofs_of(table, self.encoding.columns, rows), strict=True)
            placed[[row for row, name, proof in found if not agree(proof, self.proofs[name])]] = -1
        return placed

    def stored(self) -> tuple[Record, Arrays]:
        record, arrays = frozen(self.encoding)
        record |= {"names": self.names, "numbers": self.numbers}
        record |= {"by_hand": self.by_hand, "pictures": self.picture_shape}
        arrays |= vars(self.scaler) | vars(self.classifier)
        return record, arrays | {"rows": self.known_rows, "labels": self.known_labels.astype("<u2")}

    @classmethod
    def from_stored(cls, record: Record, arrays: Arrays) -> "Rule":
        def part(kind: Any) -> Any:
            return kind(**{field.name: arrays[field.name] for field in fields(kind)})

        rule = cls(
            thawed(record, arrays),
            part(Scaler),
            part(Classifier),
            [None if name is None else str(name) for name in record["names"]],
            [int(number) for number in record["numbers"]],
            arrays["rows"],
            arrays["labels"].astype(np.int64),
            {str(name): int(label) for name, label in record["by_hand"].items()},
            record["pictures"],
        )
        width, k = len(rule.encoding.feature_names), len(rule.names)
        shares = rule.classifier(rule.scaler.transform(np.zeros((1, width)))).shares
        labels = {*np.unique(rule.known_labels).tolist(), *rule.by_hand.values()}
        if (
            shares.shape != (1, k)
            or len(rule.numbers) != k
            or not labels <= set(range(k))
            or len(rule.known_rows) != len(rule.known_labels)
        ):
            raise InputError("the parts of its rule do not match")
        return rule


def _usual_rows(dataset: Dataset, labels: Ints) -> Ints | slice:
    """Beside a lone far row, no new row would seem unfamiliar."""
    sample = dataset.X[drawn_rows(len(labels), 1500)]
    lone = far_rows(dataset.X, sample, ~dataset.is_level).lone
    usual = np.delete(np.arange(len(labels)), lone)
    return usual if len(lone) and len(set(labels[usual])) == labels.max() + 1 else slice(None)


def _hashes(X: Floats) -> NDArray[np.uint64]:
    """FNV-1a of each row, in single precision to hide rounding. It is stored, so it must not change."""
    hashes = np.full(len(X), 0xCBF29CE484222325, dtype=np.uint64)
    for start in range(0, len(X), BLOCK_ROWS):
        with np.errstate(over="ignore"):
            words = (X[start : start + BLOCK_ROWS].astype(np.float32) + np.float32(0)).view(
                np.uint32
            )
        block = hashes[start : start + BLOCK_ROWS]
        for column in words.T:
            block ^= column
            block *= np.uint64(0x100000001B3)
    return hashes
