"""Finished work as a rule for other rows: its encoders, scaling and clusters, all frozen."""

from dataclasses import dataclass, field, fields, replace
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
from linklab.data.together import pooled, units_of
from linklab.errors import InputError
from linklab.guidance.groups import NONE_OF_THESE
from linklab.workspace.analysis import Analysis
from linklab.workspace.applying.classifier import Classified, Classifier
from linklab.workspace.nesting import insides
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
    conditions: dict[int, str] = field(default_factory=dict)
    """By label. Those past the classifier's had no rows."""
    inner: dict[int, "Rule"] = field(default_factory=dict)
    """For each cluster that has parts."""

    @classmethod
    def of(cls, analysis: Analysis) -> "Rule":
        dataset, labels = analysis.dataset, analysis.labels
        if dataset.awaited:
            raise InputError("The pretrained model has not finished. Wait for it, or do without.")
        pictures = dataset.table.pictures
        # Whatever the method's scaling, a row can be unfamiliar in any column.
        names, numbers = list(analysis.clusters.names), analysis.numbers.tolist()
        ruled = {group.name: group.where for group in analysis.guidance.groups if group.where}
        for name in [*ruled, *[NONE_OF_THESE] * (bool(ruled) and set(names) <= set(ruled))]:
            if name not in names:
                names.append(name)
                numbers.append(0 if name == NONE_OF_THESE else max(numbers) + 1)
        usual = _usual_rows(analysis)
        n_skipped = labels[usual].min()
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
            Classifier.fit(scaler.transform(dataset.X[usual]), labels[usual] - n_skipped),
            names,
            numbers,
            known_rows,
            labels[order[first]],
            {dataset.row_name(row): int(labels[row]) for row in placed},
            None if pictures is None else list(pictures.shape[1:]),
            conditions={names.index(name): where for name, where in ruled.items()},
            inner={h: cls.of(inner) for h, inner in insides(analysis).items()},
        ).with_proofs(dataset.whole)

    def with_proofs(self, dataset: Dataset) -> "Rule":
        """From the data that it was made of."""
        dataset = dataset.whole
        rule = replace(self, inner={h: each.with_proofs(dataset) for h, each in self.inner.items()})
        if not (self.by_hand and dataset.ids_need_proof):
            return rule
        proofs = dataset.proofs([dataset.find_row(name) for name in self.by_hand])
        return replace(rule, proofs=dict(zip(self.by_hand, proofs, strict=True)))

    @property
    def id_column(self) -> str | None:
        return next(iter(self.encoding.schema.columns_with("id")), None)

    @property
    def only_text(self) -> str | None:
        """The column, if the work is about one column of texts."""
        texts = self.encoding.schema.columns_with("text")
        return texts[0] if len(texts) == 1 and texts == self.encoding.columns else None

    def decide(self, X: Floats, table: Table, met: Ints) -> Decisions:
        """X is the table's features, and `met` the label of the condition that each row meets, or −1."""
        shares, unfamiliar = self._shares(X)
        labels, hashes = shares.argmax(axis=1), _hashes(X)
        place = np.searchsorted(self.known_rows, hashes).clip(max=len(self.known_rows) - 1)
        is_known = self.known_rows[place] == hashes
        known = self.known_labels[place]
        if self.names[0] == NONE_OF_THESE:
            labels[unfamiliar], shares[unfamiliar, 0] = 0, 1
        unfamiliar[is_known] = False
        is_known &= ~np.isin(known, list(self.conditions))
        labels[is_known] = known[is_known]
        units = units_of(table, self.encoding.schema)
        if units is not None:
            labels = pooled(shares + np.eye(len(self.names))[labels], units).argmax(axis=1)
        confidence = shares[np.arange(len(labels)), labels]
        labels[met >= 0], confidence[met >= 0] = met[met >= 0], 1
        placed = self._placed(table)
        by_id = placed >= 0
        against_values = by_id & (placed != labels)
        labels[by_id], confidence[by_id] = placed[by_id], 1
        return Decisions(labels, confidence, unfamiliar, by_id, against_values)

    def _shares(self, X: Floats) -> Classified:
        """The classifier lacks None of these, which comes first. A condition takes no row by likeness."""
        found, unfamiliar = self.classifier(self.scaler.transform(X))
        shares = np.zeros((len(X), len(self.names)))
        first = int(self.names[0] == NONE_OF_THESE and len(self.names) > found.shape[1])
        shares[:, first : first + found.shape[1]] = found
        if self.conditions:
            shares += 1e-300
            shares[:, list(self.conditions)] = 0
            shares /= shares.sum(axis=1, keepdims=True)
        return Classified(shares, unfamiliar)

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
        record |= {"conditions": self.conditions, "inner": {}}
        for label, rule in self.inner.items():
            record["inner"][label], own = rule.stored()
            arrays |= {f"in{label}-{name}": array for name, array in own.items()}
        arrays |= vars(self.scaler) | vars(self.classifier)
        return record, arrays | {"rows": self.known_rows, "labels": self.known_labels.astype("<u2")}

    @classmethod
    def from_stored(cls, record: Record, arrays: Arrays) -> "Rule":
        def part(kind: Any) -> Any:
            return kind(**{each.name: arrays[each.name] for each in fields(kind)})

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
            conditions={int(h): str(where) for h, where in record.get("conditions", {}).items()},
            inner={
                int(h): cls.from_stored(each | {"inner": {}}, _within(arrays, f"in{h}-"))
                for h, each in record.get("inner", {}).items()
            },
        )
        width, k = len(rule.encoding.feature_names), len(rule.names)
        shares = rule.classifier(rule.scaler.transform(np.zeros((1, width)))).shares
        n_unlearned = len(rule.conditions) + (NONE_OF_THESE in rule.names)
        labels = {
            *np.unique(rule.known_labels).tolist(),
            *rule.by_hand.values(),
            *rule.conditions,
            *rule.inner,
        }
        if (
            not k - n_unlearned <= shares.shape[1] <= k
            or len(rule.numbers) != k
            or not labels <= set(range(k))
            or len(rule.known_rows) != len(rule.known_labels)
        ):
            raise InputError("the parts of its rule do not match")
        return rule


def _within(arrays: Arrays, prefix: str) -> Arrays:
    return {n.removeprefix(prefix): array for n, array in arrays.items() if n.startswith(prefix)}


def _usual_rows(analysis: Analysis) -> Ints | slice:
    """Beside a lone far row or a misfit, no new row would seem unfamiliar."""
    dataset, labels = analysis.dataset, analysis.labels
    is_real = (analysis.numbers > 0)[labels] | (len(analysis.clusters) == 1)
    sample = dataset.X[drawn_rows(len(labels), 1500)]
    is_usual = is_real.copy()
    is_usual[far_rows(dataset.X, sample, ~dataset.is_level).lone] = False
    if len(np.unique(labels[is_usual])) < len(np.unique(labels[is_real])):
        is_usual = is_real
    return slice(None) if is_usual.all() else np.flatnonzero(is_usual)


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
