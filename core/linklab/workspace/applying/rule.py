"""Finished work as a rule for other rows: its encoders, scaling and clusters, all frozen."""

from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from linklab.arrays import Bools, Floats, Ints
from linklab.data.encoders.encoding import Encoding
from linklab.data.encoders.frozen import Arrays, frozen, thawed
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

    @classmethod
    def of(cls, analysis: Analysis) -> "Rule":
        dataset, labels = analysis.dataset, analysis.labels
        if dataset.awaited:
            raise InputError("The pretrained model has not finished. Wait for it, or do without.")
        pictures = dataset.table.pictures
        # Whatever the method's scaling, a row can be unfamiliar in any column.
        scaler = dataset.scaler("blocks" if pictures is None else "none")
        # Of equal rows that the guidance parted, one that it did not speak of stands for all.
        order = np.argsort(
            np.isin(np.arange(len(labels)), list(analysis.guidance.answered_rows)), kind="stable"
        )
        known_rows, first = np.unique(_hashes(dataset.X)[order], return_index=True)
        placed = analysis.guidance.group_of if dataset.ids else {}
        return cls(
            dataset.encoding,
            scaler,
            Classifier.fit(scaler.transform(dataset.X), labels),
            list(analysis.clusters.names),
            analysis.numbers.tolist(),
            known_rows,
            labels[order[first]],
            {dataset.row_name(row): int(labels[row]) for row in placed},
            None if pictures is None else list(pictures.shape[1:]),
        )

    @property
    def id_column(self) -> str | None:
        return next(iter(self.encoding.schema.columns_with("id")), None)

    def decide(self, X: Floats, table: Table) -> Decisions:
        """X is the table's features. Each row is judged alone."""
        shares, unfamiliar = self.classifier(self.scaler.transform(X))
        labels, hashes = shares.argmax(axis=1), _hashes(X)
        place = np.searchsorted(self.known_rows, hashes).clip(max=len(self.known_rows) - 1)
        is_known = self.known_rows[place] == hashes
        labels[is_known], unfamiliar[is_known] = self.known_labels[place[is_known]], False
        confidence = shares[np.arange(len(labels)), labels]
        if self.by_hand and self.id_column in table.columns:
            placed = table.text(self.id_column or "").map(self.by_hand).to_numpy(float)
            is_placed = ~np.isnan(placed)
            labels[is_placed], confidence[is_placed] = placed[is_placed], 1
        return Decisions(labels, confidence, unfamiliar)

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
