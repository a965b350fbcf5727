"""Finished work as a rule for other rows: its encoders, scaling and clusters, all frozen."""

from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, softmax

from linklab.arrays import Bools, Floats, Ints
from linklab.data.encoders.encoding import Encoding
from linklab.data.encoders.frozen import Arrays, frozen, thawed
from linklab.data.maps.projection import drawn_rows
from linklab.data.scaling import Scaler
from linklab.errors import InputError
from linklab.guidance.groups import NONE_OF_THESE
from linklab.workspace.analysis import Analysis
from linklab.workspace.applying.classifier import LEARNED_ROWS, Classifier
from linklab.workspace.applying.sureness import Sureness
from linklab.workspace.nesting import inside, insides
from linklab.workspace.storage.migrations import Record


class Judged(NamedTuple):
    shares: Floats
    """(rows, clusters): the chance that the work would put the row there."""
    unfamiliar: Bools
    chances: Floats | None
    """(rows, clusters): the chance that it is the right group."""


@dataclass(frozen=True, eq=False)
class Rule:
    encoding: Encoding
    scaler: Scaler
    classifier: Classifier
    names: list[str | None]
    numbers: list[int]
    picture_shape: list[int] | None
    conditions: dict[int, str] = field(default_factory=dict)
    """By label. Those past the classifier's had no rows."""
    inner: dict[int, "Rule"] = field(default_factory=dict)
    """For each cluster that has parts."""
    heeds_gaps: bool = True
    """Rules that earlier releases saved are as sure of a row with gaps as of any other."""
    sureness: Sureness | None = None
    """Those rules have none either, and give the classifier's shares as the confidence."""

    @classmethod
    def of(cls, analysis: Analysis) -> "Rule":
        dataset, labels = analysis.dataset, analysis.labels
        if dataset.awaited:
            raise InputError("The pretrained model has not finished. Wait for it, or do without.")
        pictures = dataset.table.pictures
        names, numbers = list(analysis.clusters.names), list(analysis.clusters.numbers)
        ruled = {group.name: group.where for group in analysis.guidance.groups if group.where}
        for name in ruled:
            if name not in names:
                names.append(name)
                numbers.append(max(numbers) + 1)
        if set(names) <= set(ruled):  # a new row may meet none of them
            names.append(NONE_OF_THESE)
            numbers.append(0)
        conditions = {names.index(name): where for name, where in ruled.items()}

        usual = _usual_rows(analysis)
        # Whatever the method's scaling, a row can be unfamiliar in any column.
        scaler = dataset.scaler("blocks" if pictures is None else "none", usual)
        is_learned = ~np.isin(labels[usual], list(conditions))
        codes = labels[usual] - labels[usual].min()
        rule = cls(
            dataset.encoding,
            scaler,
            Classifier.fit(scaler.transform(dataset.X[usual]), codes, is_learned),
            names,
            numbers,
            None if pictures is None else list(pictures.shape[1:]),
            conditions,
            {h: cls.of(inner) for h, inner in insides(analysis).items()},
        )
        return rule.as_sure_as(analysis)

    def as_sure_as(self, analysis: Analysis) -> "Rule":
        """With the confidence of the work that it was made from. It gives the same clusters."""
        if self.sureness:
            return self
        dataset, rows = analysis.dataset, drawn_rows(len(analysis.dataset), LEARNED_ROWS)
        X = dataset.X[rows]
        if self.encoding is not dataset.encoding:  # it was stored, and may read the cells otherwise
            X = (
                self.encoding.for_new_rows(self.encoding.schema)
                .transform(dataset.table.take(rows))
                .X
            )
        terms = self.classifier.terms(self.scaler.transform(X))
        inner = {
            h: rule.as_sure_as(inside(analysis, self.names[h] or ""))
            for h, rule in self.inner.items()
        }
        sureness = Sureness.fit(analysis, rows, terms, self.numbers)
        return replace(self, sureness=sureness, inner=inner)

    @property
    def only_text(self) -> str | None:
        """The column, if the work is about one column of texts."""
        texts = self.encoding.schema.columns_with("text")
        return texts[0] if len(texts) == 1 and texts == self.encoding.columns else None

    def judge(self, X: Floats) -> Judged:
        """The classifier lacks None of these, which comes first. A condition takes no row by likeness."""
        slopes = [self.classifier.slopes, *([self.sureness.odds_slopes] if self.sureness else [])]
        both, unfamiliar = self.classifier.scored(self.scaler.transform(X), np.hstack(slopes))
        scores, odds = np.hsplit(both, [slopes[0].shape[1]])
        found = softmax(scores, axis=1)
        shares = np.zeros((len(X), len(self.names)))
        first = int(self.names[0] == NONE_OF_THESE and len(self.names) > found.shape[1])
        shares[:, first : first + found.shape[1]] = found
        if self.conditions:
            shares += 1e-300
            shares[:, list(self.conditions)] = 0
            shares /= shares.sum(axis=1, keepdims=True)
        return Judged(shares, unfamiliar, expit(odds) if self.sureness else None)

    def stored(self) -> tuple[Record, Arrays]:
        record, arrays = frozen(self.encoding)
        record |= {"names": self.names, "numbers": self.numbers}
        record |= {"pictures": self.picture_shape, "heeds_gaps": self.heeds_gaps}
        record |= {"conditions": self.conditions, "inner": {}}
        for label, rule in self.inner.items():
            record["inner"][label], own = rule.stored()
            arrays |= {f"in{label}-{name}": array for name, array in own.items()}
        arrays |= vars(self.sureness) if self.sureness else {}
        return record, arrays | vars(self.scaler) | vars(self.classifier)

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
            record["pictures"],
            conditions={int(h): str(where) for h, where in record.get("conditions", {}).items()},
            heeds_gaps=bool(record.get("heeds_gaps")),
            sureness=part(Sureness) if "thousandths" in arrays else None,
            inner={
                int(h): cls.from_stored(each | {"inner": {}}, _within(arrays, f"in{h}-"))
                for h, each in record.get("inner", {}).items()
            },
        )
        width, k = len(rule.encoding.feature_names), len(rule.names)
        shares = rule.classifier(rule.scaler.transform(np.zeros((1, width)))).shares
        n_terms = len(rule.classifier.slopes)
        n_unlearned = len(rule.conditions) + (NONE_OF_THESE in rule.names)
        if (
            not k - n_unlearned <= shares.shape[1] <= k
            or len(rule.numbers) != k
            or (rule.sureness and rule.sureness.odds_slopes.shape != (n_terms, k))
            or not {*rule.conditions, *rule.inner} <= set(range(k))
        ):
            raise InputError("the parts of its rule do not match")
        return rule


def _within(arrays: Arrays, prefix: str) -> Arrays:
    return {n.removeprefix(prefix): array for n, array in arrays.items() if n.startswith(prefix)}


def _usual_rows(analysis: Analysis) -> Ints | slice:
    """Beside a lone far row or a misfit, no new row would seem unfamiliar."""
    from linklab.auto.prepare.far_rows import far_rows

    dataset, labels = analysis.dataset, analysis.labels
    is_real = (analysis.numbers > 0)[labels] | (len(analysis.clusters) == 1)
    sample = dataset.X[drawn_rows(len(labels), 1500)]
    is_usual = is_real.copy()
    is_usual[far_rows(dataset.X, sample, ~dataset.is_level).lone] = False
    if len(np.unique(labels[is_usual])) < len(np.unique(labels[is_real])):
        is_usual = is_real
    return slice(None) if is_usual.all() else np.flatnonzero(is_usual)
