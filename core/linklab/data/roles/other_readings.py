"""Where the cells allow two readings, her data stays as typed. These are the other ones, to be offered."""

from collections.abc import Iterator

from linklab.data.dataset import Dataset
from linklab.data.encoders.cycles import cycle_of
from linklab.data.encoders.numbers import NumberEncoder
from linklab.data.roles.cautions import LONG_TAIL
from linklab.data.roles.guessing import guesses, text_columns
from linklab.data.roles.rules import SAMPLE, words_in
from linklab.data.schema import NO_CODES
from linklab.data.table import as_text
from linklab.data.wide import WIDE
from linklab.errors import Remedy
from linklab.wording import listed

TEXTS_OFFERED = 3
MOST_OFFERED = 12


def other_readings(dataset: Dataset) -> list[Remedy]:
    """Each one's options are changes to the schema."""
    if dataset.table.pictures is not None or dataset.is_built_in:
        return []
    return [*_of_codes(dataset), *_of_roles(dataset)][:MOST_OFFERED]


def _of_codes(dataset: Dataset) -> Iterator[Remedy]:
    def offer(label: str, column: str, codes: list[str]) -> Remedy:
        entries = [f"{column}={code}" for code in codes or [NO_CODES]]
        return Remedy(label, {"missing": [*(dataset.schema.missing or ()), *entries]})

    for each in dataset.encoding.encoders:
        if not (isinstance(each, NumberEncoder) and each.is_guessing):
            continue
        sure = [f"{code:.10g}" for code in each.codes]
        doubtful = [f"{code:.10g}" for code in dataset.doubtful_codes.get(each.column, ())]
        if sure:
            yield offer(f"Keep {listed(sure)} in “{each.column}” as real", each.column, [])
        if doubtful:
            label = f"Take {listed(doubtful)} in “{each.column}” as “no answer”"
            yield offer(label, each.column, sure + doubtful)


def _of_roles(dataset: Dataset) -> Iterator[Remedy]:
    table, roles = dataset.table, dataset.schema.roles

    def offer(label: str, role: str, *columns: str) -> Remedy:
        return Remedy(label, {"roles": dict.fromkeys(columns, role)})

    if tailed := [each.column for each in dataset.cautions if each.words == LONG_TAIL]:
        yield offer(f"Use a log scale for {listed(tailed, most=3)}", "log", *tailed)
    for name in text_columns(table, roles)[:TEXTS_OFFERED]:
        yield offer(f"Cluster on the text in “{name}” too", "text", name)
    for name, guess in guesses(table).items():
        if not guess.otherwise or roles[name] != guess.role:
            continue
        if guess.otherwise == "shown":
            yield offer(f"Only show “{name}”, if it is an ID", "shown", name)
        elif guess.role in ("shown", "id"):
            yield offer(f"Cluster on “{name}” too", guess.otherwise, name)
        else:
            yield offer(f"Read “{name}” as dates", guess.otherwise, name)
    for name in list(roles)[:WIDE]:
        if roles[name] in ("number", "category"):
            cells = as_text(table.frame[name].iloc[:: 1 + len(table) // SAMPLE])
            if cycle_of(words_in(name), cells):
                yield offer(f"Take “{name}” as a cycle, whose end meets its start", "cyclic", name)
