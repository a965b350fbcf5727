"""How a program opens the data: the roles, reading options and settings that `Work` is begun with."""

from dataclasses import dataclass, replace
from typing import Any

from linklab.data.builtin import load_dataset
from linklab.data.dataset import Dataset, complete_roles
from linklab.data.schema import Schema
from linklab.results.export.program_text import call_text
from linklab.workspace.state import State

# Of a wider table, only the roles that would be guessed otherwise are written.
MOST_ROLES = 60
CONVENTIONS = "decimal", "dates", "bad_values", "text", "missing", "orders"


@dataclass(frozen=True)
class Opening:
    dataset: Dataset
    state: State
    """What the opening gives. It may be less than was wanted."""
    reading: dict[str, Any]
    """The options that read the data, other than the roles."""
    choices: dict[str, Any]
    """The roles and the settings."""

    @classmethod
    def nearest_to(cls, wanted: State, dataset: Dataset) -> "Opening":
        whole, schema = dataset.whole, wanted.schema
        usual = load_dataset(whole.name).schema if whole.is_built_in else Schema()
        reading = _reading(whole, schema)
        read = replace(usual, roles=schema.roles, compare=schema.compare, **reading)
        dataset = whole.with_schema(read)
        if not whole.is_built_in and whole.table.pictures is None:
            reading = whole.table.options | reading

        first, settings = State.first(dataset), wanted.settings
        chosen: dict[str, Any] = {"k": settings.k, "method": settings.method, "seed": settings.seed}
        chosen["scaling"] = settings.scaling
        if settings.min_size:
            chosen["min_size"] = settings.min_size
        state = replace(first, settings=replace(first.settings, **chosen))
        if schema.compare != "values":
            chosen["compare"] = schema.compare
        roles = _roles(whole, schema.roles, usual.roles)
        return cls(dataset, state, reading, ({"roles": roles} if roles else {}) | chosen)

    def loading(self) -> str:
        """A call that reads the data, for a script that has no `data` yet."""
        dataset, reading = self.dataset, self.reading
        if dataset.is_built_in:
            return call_text("linklab.load_dataset", [dataset.name], reading)
        if roles := self.choices.get("roles"):  # the guessed ones might be refused
            reading = {"roles": roles} | reading
        reader = "read_table" if dataset.table.pictures is None else "read_images"
        return call_text(f"linklab.{reader}", [dataset.table.title], reading)


def _reading(dataset: Dataset, schema: Schema) -> dict[str, Any]:
    if dataset.table.pictures is not None:
        return {"features": schema.features}
    if dataset.is_built_in:
        return {}
    given = {name: getattr(schema, name) for name in CONVENTIONS}
    if not schema.columns_with("text"):
        del given["text"]
    return {name: value for name, value in given.items() if value != getattr(Schema(), name)}


def _roles(dataset: Dataset, roles: dict[str, str], usual: dict[str, str]) -> dict[str, str]:
    """All are written if they are few, since a later release may guess others."""
    if not usual and len(roles) > MOST_ROLES:
        usual = complete_roles(dataset.table, {})
    return {name: role for name, role in roles.items() if role != usual.get(name)}
