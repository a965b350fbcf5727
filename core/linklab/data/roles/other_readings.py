"""Where the cells allow two readings, her data stays as typed. These are the other ones, to be offered."""

from collections import Counter
from collections.abc import Iterator

from linklab.data.dataset import Dataset
from linklab.data.encoders.cycles import cycle_of
from linklab.data.encoders.numbers import NumberEncoder
from linklab.data.encoders.remarks import MOST_APART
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
    def offer(label: str, codes: dict[str, list[str]]) -> Remedy:
        entries = [f"{name}={code}" for name, own in codes.items() for code in own]
        return Remedy(label, {"missing": [*(dataset.schema.missing or ()), *entries]})

    sure, doubtful = {}, {}
    for each in dataset.encoding.encoders:
        if isinstance(each, NumberEncoder) and each.is_guessing:
            sure[each.column] = [f"{code:.10g}" for code in each.codes]
            found = dataset.encoded.source.doubtful_codes.get(each.column, ())
            doubtful[each.column] = [f"{code:.10g}" for code in found]
    for where, names in _together(sure):
        yield offer(f"Keep {where} as real", {name: [NO_CODES] for name in names})
    for where, names in _together(doubtful):
        yield offer(f"Take {where} as “no answer”", {n: sure[n] + doubtful[n] for n in names})


def _together(codes: dict[str, list[str]]) -> Iterator[tuple[str, list[str]]]:
    """Of many columns, those with the same codes share an offer. Once it is taken, the next come."""
    found = {name: listed(own) for name, own in codes.items() if own}
    if len(found) <= MOST_APART:
        yield from ((f"{own} in “{name}”", [name]) for name, own in found.items())
        return
    for written, _ in Counter(found.values()).most_common(MOST_APART):
        names = [name for name in found if found[name] == written][:MOST_OFFERED]
        yield f"{written} in {listed(names, lambda name: f'“{name}”', most=3)}", names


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
            yield offer(f"Read “{name}” as {guess.otherwise}s", guess.otherwise, name)
    for name in list(roles)[:WIDE]:
        if roles[name] in ("number", "category"):
            cells = as_text(table.frame[name].iloc[:: 1 + len(table) // SAMPLE])
            if cycle_of(words_in(name), cells):
                yield offer(f"Take “{name}” as a cycle, whose end meets its start", "cyclic", name)
