"""What pretrained models say about a table's texts or pictures. It is slow to get, so the table keeps it."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from linklab.arrays import Vectors
from linklab.data.cells.values import is_gap
from linklab.data.model_runs import picture_vectors, text_vectors
from linklab.data.schema import Schema
from linklab.data.table import Table
from linklab.models.catalogue import MODELS


class Need(NamedTuple):
    model: str
    column: str = ""
    """Of texts. For pictures there is none."""

    @property
    def key(self) -> str:
        return f"{self.model}:{self.column}"


def missing(table: Table, schema: Schema) -> tuple[Need, ...]:
    needs = []
    if schema.features in MODELS and table.pictures is not None:
        needs = [Need(schema.features)]
    elif schema.text in MODELS:
        needs = [Need(schema.text, name) for name, role in schema.roles.items() if role == "text"]
    return tuple(need for need in needs if need.key not in table.vectors)


def fill(table: Table, schema: Schema) -> None:
    """Here and now, downloading the model if need be."""
    for need in missing(table, schema):
        table.vectors[need.key] = work_for(table, need, portable=False)(progress=lambda _: None)


def work_for(table: Table, need: Need, *, portable: bool) -> Callable[..., Vectors]:
    """It takes `progress`. If `portable`, it holds all that it needs and can go to another process."""
    if need.column:
        text = table.text(need.column)
        return partial(text_vectors, need.model, text.mask(is_gap(text), "").tolist())
    if not table.originals:
        assert table.pictures is not None
        return partial(picture_vectors, need.model, list(table.pictures))
    originals = (
        [partial(bytes, read()) for read in table.originals] if portable else table.originals
    )
    return partial(picture_vectors, need.model, originals)
