"""The other coder's answers, in each form in which `Work.reliability` takes them."""

import os
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from linklab.data.dataset import Dataset
from linklab.errors import InputError
from linklab.files.delimited.writing import csv_text
from linklab.files.guidance_files import refuse_bad_lines
from linklab.files.tables import read_bytes
from linklab.results.coders.codings import Coding, coding_in_series, coding_in_work
from linklab.results.coders.reading import coding_in_file
from linklab.workspace.front import Front


def coding_given(other: object, dataset: Dataset) -> Coding:
    if isinstance(other, Front):
        return coding_in_work(other.workspace.guidance, other.workspace.dataset, dataset)
    if isinstance(other, Mapping):
        other = pd.Series(dict(other), dtype=object)
    if isinstance(other, pd.Series):
        return coding_in_series(other, dataset)
    if isinstance(other, pd.DataFrame) and len(other.columns):
        # By its column of row names, since a sheet that was read back has lost its index.
        name, content = "The sheet", csv_text(other).encode()
    elif isinstance(other, str | os.PathLike):
        name, content = Path(other).name, read_bytes(other)
    else:
        raise InputError(
            "other must be a series of group names by row label, a Work, or a filled sheet or its "
            f"path, not {type(other).__name__}."
        )
    try:
        coding = coding_in_file(name, content, dataset)
    except InputError as error:
        error.problem = f"{name}: {error.problem}"
        raise
    refuse_bad_lines(name, coding.bad_lines)
    return coding
