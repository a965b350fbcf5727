"""Running a paper's experiments, on its own data or on yours."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from numpy.typing import ArrayLike

from linklab.arrays import as_codes, as_matrix, check_choice, check_count
from linklab.cluster.base import PROTOCOLS
from linklab.data.builtin import load_dataset
from linklab.data.dataset import Dataset
from linklab.errors import InputError
from linklab.experiments import preferences, published, utility
from linklab.experiments.subsets import SIDE, arbitrary_split
from linklab.experiments.summary import Reproduction, Summary
from linklab.experiments.trials import run_studies
from linklab.files.pictures.reading import read_images
from linklab.files.tables import read_table
from linklab.runtime.progress import Progress

FULL_TRIALS = {"utility": 1000, "preferences": 20, "faces": 100}
# Data sets that may not be shipped: the file names that are looked for, and where to get them.
ELSEWHERE = {
    "pima-diabetes": (
        ("pima-diabetes", "pima", "diabetes", "pima-indians-diabetes"),
        "diabetes.arff comes with Weka",
    ),
    "soybean-small": (
        ("soybean-small",),
        "soybean-small.data is in the UCI Machine Learning Repository",
    ),
    "protein": (("protein",), "we know of no official source"),
}
CMU_FILES = (
    "faces_4.tar.gz",
    "faces_4",
    "faces.tar.gz",
    "faces.zip",
    "cmu+face+images.zip",
    "faces",
)

LabelledData = tuple[ArrayLike, ArrayLike]


def reproduce(
    experiment: str,
    *,
    datasets: Mapping[str, LabelledData] | None = None,
    estimators: Mapping[str, Any] | None = None,
    n_trials: int | None = None,
    data_dir: str | os.PathLike[str] | None = None,
    random_state: int = 0,
    n_jobs: int | None = None,
    progress: Progress | None = None,
    protocol: str = "authors",
) -> Reproduction:
    """Rerun "utility", "preferences" or "faces".

    Parameters
    ----------
    datasets : dict of name to (X, labels), optional
        Your own data in place of the paper's. Nothing is then shown as published.
    estimators : dict of name to estimator, optional
        Anything with `fit(X, must_link=..., cannot_link=...)` and then `labels_`, or `transform`
        (k-means follows). `n_clusters` and `random_state` are set for each trial if it has them.
        In "preferences" they take the place of the three baselines.
    n_trials : int, optional
        By default 1,000 (and five times as many sets of 3 pairs), 20 or 100.
    data_dir : path, optional
        A folder with the data that is not shipped: Pima, Soybean-small, Protein, the CMU faces.
    random_state : int
        The first trial's seed. The result does not depend on `n_jobs`, timings apart.
    n_jobs : int, optional
        As in joblib, whose `parallel_config` applies.
    progress : callable, optional
        Gets the share that is done. An exception raised in it ends the run.
    protocol : "authors" or "ours"
        How the four methods of "utility" and "faces" run: as the paper's authors ran them, or with
        LinkLab's defaults. It changes neither "preferences" nor your own `estimators`.
    """
    check_choice("The experiment", experiment, list(FULL_TRIALS))
    notes: list[str] = []
    own = datasets is not None
    if datasets is None:
        if data_dir is not None and not Path(data_dir).is_dir():
            raise InputError(f"There is no folder “{data_dir}”.")
        datasets, notes = papers_data(
            experiment, _found_in(Path(data_dir), experiment) if data_dir else {}
        )
    return run(
        experiment,
        datasets,
        notes,
        own_data=own,
        estimators=estimators,
        n_trials=n_trials,
        seed=random_state,
        n_jobs=n_jobs,
        progress=progress,
        protocol=protocol,
    )


def run(
    experiment: str,
    datasets: Mapping[str, LabelledData],
    notes: list[str],
    *,
    own_data: bool,
    estimators: Mapping[str, Any] | None = None,
    n_trials: int | None = None,
    seed: int = 0,
    n_jobs: int | None = None,
    progress: Progress | None = None,
    protocol: str = "authors",
) -> Reproduction:
    check_choice("protocol", protocol, PROTOCOLS)
    n_trials = FULL_TRIALS[experiment] if n_trials is None else n_trials
    check_count("The number of trials", n_trials)
    check_count("random_state", seed, least=0)
    data = {name: (as_matrix(X), as_codes(y)) for name, (X, y) in datasets.items()}
    for name, (X, truth) in data.items():
        if len(X) != len(truth) or not 0 < truth.max() < len(X) - 1:
            raise InputError(
                f"“{name}” needs a label for each row, with at least two classes of some size."
            )
    if not data:
        raise InputError("There is no data set to run on.")
    how_run = [utility.PROTOCOL_NOTES[protocol], utility.FORECAST_NOTE]
    if experiment == "utility":
        studies = utility.studies(data, estimators, n_trials, seed, protocol)
        summarise, figures, remarks = utility.summarise, published.UTILITY, how_run + utility.NOTES
    elif experiment == "faces":
        studies = utility.face_studies(data, estimators, n_trials, seed, protocol)
        summarise, figures, remarks = utility.summarise_faces, published.FACES, how_run
    else:
        studies = preferences.studies(data, estimators, n_trials, seed)
        summarise, figures, remarks = (
            preferences.summarise,
            published.PREFERENCES,
            preferences.NOTES,
        )
    frames = {
        name: X for name, (X, _) in datasets.items() if estimators and isinstance(X, pd.DataFrame)
    }
    planned = [replace(each, frame=frames.get(each.tags["dataset"])) for each in studies]
    trials = run_studies(planned, n_jobs, progress)
    summary = Summary({} if own_data else figures)
    summarise(trials, summary)
    summary.failures(trials)
    if estimators:
        # Notes on how we ran the paper's methods do not hold for the caller's.
        remarks = [preferences.LABELS_NOTE] if experiment == "preferences" else []
    return Reproduction(experiment, summary.frame(), trials, [*notes, *remarks])


def papers_data(
    experiment: str, supplied: Mapping[str, Dataset]
) -> tuple[dict[str, LabelledData], list[str]]:
    """The paper's data sets as far as they are at hand, and notes on the rest."""
    if experiment == "faces":
        faces = split_faces(supplied.get("faces"))
        which = "CMU" if "faces" in supplied else "AT&T"
        notes = [
            "The paper's faces and labels are unpublished, so expect other figures. These are "
            f"{which} faces in an arbitrary split by person, of the paper's sizes: 215 and 56.",
            "One single cluster would score a Rand index of 67.1 here, and an ARI of 0. The paper's "
            "66.3 is the best of 100 sets, and not what two pairs usually give.",
        ]
        return {"faces": (faces.X, faces.table.text(SIDE).to_numpy())}, notes
    data: dict[str, LabelledData] = {}
    notes = ["The features are unscaled."]
    for name in utility.DATASETS if experiment == "utility" else preferences.DATASETS:
        if name in ELSEWHERE and name not in supplied:
            notes.append(
                f"The rows for {name} are missing: it is not shipped ({ELSEWHERE[name][1]})."
            )
            continue
        dataset = supplied.get(name) or load_dataset(name.removesuffix("-scale"))
        if dataset.complete_labels is None:
            raise InputError(
                f"The file for {name} needs a column “class” with a label in every row."
            )
        data[name] = dataset.X, dataset.complete_labels
    return data, notes


def split_faces(cmu_faces: Dataset | None) -> Dataset:
    """The data of section 4.3: from the CMU faces if they are at hand, or else from the built-in ones."""
    return arbitrary_split(cmu_faces or load_dataset("faces-40"))


def known_as(file_name: str) -> str | None:
    stem = Path(file_name).stem.lower()
    return next((name for name, (stems, _) in ELSEWHERE.items() if stem in stems), None)


def _found_in(folder: Path, experiment: str) -> dict[str, Dataset]:
    if experiment == "faces":
        path = next((folder / name for name in CMU_FILES if (folder / name).exists()), folder)
        faces = (
            read_images(path, features="pixels")
            if path != folder or any(folder.glob("*/*.pgm"))
            else None
        )
        if faces is None or "sunglasses" not in faces.table.columns:
            raise InputError(
                f"{folder} does not hold the CMU faces. Put faces_4.tar.gz there, or name no folder."
            )
        return {"faces": faces}
    tables = (
        path for path in sorted(folder.iterdir()) if path.suffix in (".csv", ".data", ".arff")
    )
    paths = {
        name: path
        for path in tables
        if (name := known_as(path.name)) and experiment == "preferences"
    }
    return {name: read_table(path) for name, path in paths.items()}
