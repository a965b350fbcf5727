"""What each column is for, and the guesses that take the whole table into account."""

from itertools import chain, repeat
from weakref import WeakKeyDictionary

import numpy as np

from linklab.data.cells.dates import looks_like_date, looks_like_time
from linklab.data.cells.values import NUMBER_GAPS, Numbers, is_gap, levels, matches
from linklab.data.cells.words import are_sentences
from linklab.data.encoders.encoding import FEATURE_ROLES
from linklab.data.encoders.places import are_degrees, named_places
from linklab.data.roles.rules import (
    CLOSED_ANSWERS,
    ID_NAME,
    SAMPLE,
    ColumnFacts,
    Guess,
    TableFacts,
    guess,
)
from linklab.data.table import Table, as_text
from linklab.data.wide import nearly_empty_columns, plain_columns

ROLES = {
    "number": "Number",
    "log": "Number, log scale",
    "category": "Category",
    "ordinal": "Ordered answers",
    "set": "Several choices",
    "date": "Date",
    "cyclic": "Cycle, such as hours",
    "place": "Place on the globe",
    "text": "Text",
    "embedding": "Embedding",
    "id": "ID",
    "label": "True label",
    "together": "Keep together",
    "shown": "Shown only",
    "ignored": "Ignored",
}
FEWEST_DIMENSIONS = 100
# Of an emptier column, nearly all would be filled in from the other columns.
LEAST_FILLED = 0.25
# With more columns than this to cluster on, a text is a remark on a row and not the row itself.
MOST_BESIDE = 4

_known: WeakKeyDictionary[Table, dict[str, Guess]] = WeakKeyDictionary()


def guess_roles(table: Table) -> dict[str, str]:
    return {name: each.role for name, each in guesses(table).items()}


def guesses(table: Table) -> dict[str, Guess]:
    if table not in _known:
        _known[table] = _guesses(table)
    return _known[table]


def _guesses(table: Table) -> dict[str, Guess]:
    if table.pictures is not None:  # the path, then the folder or the CMU labels
        roles = zip(table.columns, chain(["id", "label"], repeat("shown")), strict=False)
        return {name: Guess(role, "pictures are clustered by their looks") for name, role in roles}
    facts = TableFacts(table)
    declared = {name for name, role in table.declared.items() if role == "embedding"}
    embedding = declared or _embedding_columns(table)
    found_empty = Guess("shown", "it is mostly empty", True)
    vector = Guess("embedding", "it is one of very many like columns")
    # Among thousands of columns, those with a cell or two would take most of the time.
    known = dict.fromkeys(nearly_empty_columns(table), found_empty) | dict.fromkeys(
        embedding, vector
    )
    found = {name: known.get(name) or guess(ColumnFacts(facts, name)) for name in table.columns}

    def roles_now() -> dict[str, str]:
        return {name: each.role for name, each in found.items()}

    if not table.has_header and (label := _unnamed_label(table, roles_now())):
        found[label] = Guess("label", "a file without a header has its class at one end")
    features = [name for name in found if found[name].role in FEATURE_ROLES]
    if len(features) == 1 and found[features[0]] is CLOSED_ANSWERS:
        # Alone, a category would only give its own levels back as the clusters.
        found[features.pop()] = Guess("shown", "it holds long texts")
    # An empty cell among choices is an answer: none of them.
    sparse = [
        name for name in features if found[name].role != "set" and _is_mostly_empty(table, name)
    ]
    if len(sparse) < len(features):  # something must be left to cluster on
        found |= dict.fromkeys(sparse, found_empty)
    for pair in named_places(name for name in found if found[name].role == "number"):
        numbers = [table.numbers(name) for name in pair]
        if any(are_degrees(*(each.values(mark) for each in numbers)) for mark in _marks(numbers)):
            found |= dict.fromkeys(pair, Guess("place", "they are named so and hold degrees", True))
    if not features and (texts := text_columns(table, roles_now())):
        found[texts[0]] = Guess("text", "there is nothing else to cluster on")
    elif messages := _messages(table, roles_now()):
        found |= {
            name: Guess("shown", f"the file is about the texts in “{messages}”", True, each.role)
            for name, each in found.items()
            if each.role in FEATURE_ROLES
        }
        found[messages] = Guess("text", "it holds messages, and the other columns say little")
    # A name that says “ID” wins, and then the leftmost.
    for role in "id", "label":
        holders = [name for name in found if found[name].role == role]
        holders.sort(key=lambda name: not ID_NAME.fullmatch(facts.words[name]))
        found |= dict.fromkeys(holders[1:], Guess("shown", f"there can be only one {ROLES[role]}"))
    return found


def _marks(numbers: list[Numbers]) -> set[str]:
    """The decimal marks with which they could be written."""
    return set().union(*(each.evidence for each in numbers)) or {".", ","}


def feature_role(table: Table, name: str) -> str:
    """The role that a column gets if the user wants it clustered on."""
    guessed = guesses(table)[name]
    for role in guessed.role, guessed.otherwise:
        if role in FEATURE_ROLES:
            return str(role)
    sample = ColumnFacts(TableFacts(table), name).sample
    if looks_like_date(sample).mean() > 0.5:
        return "date"
    if Numbers(sample).readable.mean() > 0.5 or looks_like_time(sample).mean() > 0.5:
        return "number"
    return "text" if are_sentences(sample.tolist()) else "category"


def text_columns(table: Table, roles: dict[str, str]) -> list[str]:
    """Those that hold sentences and are not clustered on, the longest first."""
    empty = nearly_empty_columns(table)
    unused = [name for name, role in roles.items() if role in ("shown", "id") and name not in empty]
    samples = {name: table.text(name).iloc[:: 1 + len(table) // 200] for name in unused}
    least_words = 2 if len(roles) == 1 else 3
    found = [name for name in unused if are_sentences(samples[name].tolist(), least_words)]
    return sorted(found, key=lambda name: -samples[name].str.len().mean())


def set_aside(table: Table, roles: dict[str, str]) -> dict[str, str]:
    """The columns that are only shown by a guess, with the roles that they would otherwise have."""
    return {
        name: each.otherwise
        for name, each in guesses(table).items()
        if each.otherwise and roles[name] == each.role == "shown"
    }


def _messages(table: Table, roles: dict[str, str]) -> str | None:
    """The column of a file of messages, beside which stand only a date, a channel, a rating and the like."""
    others = [role for role in roles.values() if role in FEATURE_ROLES]
    n_amounts = sum(role not in ("category", "date") for role in others)
    if len(others) > MOST_BESIDE or n_amounts > 1 or "embedding" in others:
        return None
    for name in text_columns(table, roles):
        cells = table.text(name).iloc[:: 1 + len(table) // 200]
        # Names, titles and addresses have capitals throughout.
        capitalised = cells.str.findall(r"(?<!\S)[^\W\d_]").map(
            lambda firsts: "".join(firsts).isupper()
        )
        is_prose = capitalised.mean() < 0.5 and are_sentences(cells.tolist(), 4 + 4 * n_amounts)
        if is_prose and (cells != "").mean() > 0.8:
            return name
    return None


def _embedding_columns(table: Table) -> set[str]:
    """Very many columns, named by a count, that hold signed fractions of like spread."""
    by_stem: dict[str, list[str]] = {}
    for name in table.columns:
        if (stem := name.rstrip("0123456789")) != name:
            by_stem.setdefault(stem, []).append(name)
    names = max(by_stem.values(), key=len, default=[])
    if len(names) < FEWEST_DIMENSIONS:
        return set()
    some = names[:: len(names) // FEWEST_DIMENSIONS]
    values = np.array([Numbers(as_text(table.frame[n].head(200))).values(".") for n in some])
    values = values[:, ~np.isnan(values).any(axis=0)]
    if not values.size or (values < 0).mean() < 0.2 or (values % 1 == 0).mean() > 0.5:
        return set()
    low, high = np.quantile(values.std(axis=1), [0.1, 0.9])
    return set(names) if high <= 3 * low else set()


def _is_mostly_empty(table: Table, name: str) -> bool:
    if name in plain_columns(table):
        return False
    column = table.frame[name]
    gaps = column.isna() if column.dtype.kind == "f" else is_gap(column, NUMBER_GAPS)
    # Among words, “none” is an answer. Among numbers and dates, it is a gap.
    may_be_words = column.dtype.kind != "f" and gaps.mean() > 0.5
    if may_be_words and not matches(column[~gaps].head(SAMPLE), r".*\d.*").all():
        gaps = is_gap(column)
    return bool(1 - gaps.mean() < LEAST_FILLED)


def _unnamed_label(table: Table, roles: dict[str, str]) -> str | None:
    """In the UCI layout the class is the only text, or a few values in sorted blocks at one end."""
    names = [name for name in roles if roles[name] != "id"]
    categories = [name for name in names if roles[name] == "category"]
    for name in names[-1:] + names[:1]:
        codes = levels(table.text(name))[0]
        # In blocks, the value changes just once for each new level.
        in_blocks = (
            np.count_nonzero(np.diff(codes)) == codes.max() and 0 < codes.max() < len(codes) / 10
        )
        if len(names) > 2 and (categories == [name] or (in_blocks and not categories)):
            return name
    return None
