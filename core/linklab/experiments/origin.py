"""What an experiment ran on, so that any of its trials can be opened as a workspace."""

from dataclasses import dataclass, replace
from typing import Any

from linklab.data.dataset import Dataset
from linklab.data.schema import Schema
from linklab.data.values import levels
from linklab.errors import InputError
from linklab.experiments.trials import pairs_in
from linklab.pairs.pair import as_pair_list
from linklab.workspace.analysis import Analysis
from linklab.workspace.editing import Workspace


@dataclass(frozen=True)
class Origin:
    key: str
    label: str
    schema: Schema
    scaling: str = "none"

    @classmethod
    def of_analysis(cls, analysis: Analysis) -> "Origin":
        dataset = analysis.dataset
        if dataset.complete_labels is None:
            raise InputError(
                "Your data needs a true label in every row. Give a column that role on the Data page."
            )
        label = str(dataset.column_with("label"))
        return cls(dataset.key, label, dataset.schema, analysis.settings.scaling)

    @classmethod
    def of_built_in(cls, dataset: Dataset) -> "Origin":
        return cls(dataset.key, "class" if dataset.pictures is None else "team", dataset.schema)

    @classmethod
    def of_cmu_faces(cls, dataset: Dataset) -> "Origin":
        return cls(dataset.key, "sunglasses", replace(dataset.schema, features="pixels"))

    def open_trial(self, workspace: Workspace, trial: Any) -> None:
        """`trial` is a row of `Reproduction.trials`."""
        workspace.try_out(
            as_pair_list(pairs_in(trial["must_link"]), pairs_in(trial["cannot_link"])),
            self.label,
            self.schema,
            k=len(levels(workspace.dataset.table.text(self.label))[1]),
            method=trial["method"],
            seed=int(trial["seed"]),
            scaling=self.scaling,
            metric_shape="diagonal",
            learned_coherence=False,
            as_published=True,
        )
