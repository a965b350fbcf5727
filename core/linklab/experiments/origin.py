"""What an experiment ran on, so that any of its trials can be opened as a workspace."""

from dataclasses import dataclass
from typing import Any

from linklab.data.cells.values import levels
from linklab.data.dataset import Dataset
from linklab.data.schema import Schema
from linklab.errors import InputError
from linklab.experiments.subsets import SIDE
from linklab.experiments.trials import pairs_in
from linklab.guidance.answers import as_pair_list
from linklab.workspace.analysis import Analysis
from linklab.workspace.commands.other_work import TryOut
from linklab.workspace.workspace import Workspace


@dataclass(frozen=True)
class Origin:
    key: str
    label: str
    schema: Schema
    scaling: str = "none"
    subset: Dataset | None = None
    """The data itself, if it was made for the experiment and so is in no workspace."""

    @classmethod
    def of_analysis(cls, analysis: Analysis) -> "Origin":
        dataset = analysis.dataset
        if dataset.complete_labels is None:
            raise InputError(
                "Your data needs a true label in every row. Give a column that role on the Columns page."
            )
        label = str(dataset.column_with("label"))
        return cls(dataset.key, label, dataset.schema, analysis.settings.scaling)

    @classmethod
    def of_built_in(cls, dataset: Dataset) -> "Origin":
        return cls(dataset.key, "class", dataset.schema)

    @classmethod
    def of_split_faces(cls, faces: Dataset) -> "Origin":
        return cls(faces.key, SIDE, faces.schema, subset=faces)

    def open_trial(self, workspace: Workspace, trial: Any, protocol: str) -> None:
        """`trial` is a row of `Reproduction.trials`, which was run under `protocol`."""
        settings = {
            "k": len(levels(workspace.dataset.table.text(self.label))[1]),
            "method": trial["method"],
            "seed": int(trial["seed"]),
            "scaling": self.scaling,
            "metric_shape": "diagonal",
            "learned_coherence": False,
            "as_published": False,
            "authors_protocol": protocol == "authors",
        }
        pairs = as_pair_list(pairs_in(trial["must_link"]), pairs_in(trial["cannot_link"]))
        workspace.apply(TryOut(pairs, settings, self.label, self.schema))
