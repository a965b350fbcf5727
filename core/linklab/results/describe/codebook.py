"""Each theme and sub-theme, as a researcher reports them. It is also a groups file."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from linklab.files.guidance_files import ALL_MY_GROUPS
from linklab.results.describe.keywords import suggested_name
from linklab.results.describe.profiles import profiles
from linklab.workspace.analysis import Analysis
from linklab.workspace.fitting.themes import quotes_of
from linklab.workspace.nesting import insides

QUOTES = 3
MISFIT_QUOTES = 10


class Code(NamedTuple):
    name: str
    parent: str
    description: str
    n_rows: int
    keywords: list[str]
    quotes: list[str]
    condition: str
    cluster: str
    """What the app and the exported table call it."""
    is_complete: bool
    """Whether the groups of its level are all that she has."""


def codes(analysis: Analysis) -> list[Code]:
    """A theme's sub-themes follow it."""
    inner = {analysis.cluster_names[h]: each for h, each in insides(analysis).items()}
    found = []
    for code in _codes(analysis, ""):
        found += [code, *(_codes(inner[code.name], code.name) if code.name in inner else [])]
    return found


def codebook_table(analysis: Analysis) -> pd.DataFrame:
    rows = [
        (
            *code[:4],
            ", ".join(code.keywords),
            "\n".join(code.quotes),
            code.condition,
            code.cluster,
            "yes" if code.is_complete else "",
        )
        for code in codes(analysis)
    ]
    headings = [
        "name",
        "parent",
        "description",
        "count",
        "keywords",
        "quotes",
        "condition",
        "cluster name",
        ALL_MY_GROUPS,
    ]
    table = pd.DataFrame(rows, columns=headings)
    is_needed = {
        "condition": table["condition"] != "",
        "cluster name": table["cluster name"] != table["name"],
        ALL_MY_GROUPS: table[ALL_MY_GROUPS] != "",
    }
    return table.drop(columns=[name for name, rows in is_needed.items() if not rows.any()])


def _codes(analysis: Analysis, parent: str) -> Iterator[Code]:
    dataset, guidance = analysis.dataset, analysis.guidance
    is_complete = guidance.is_complete
    taken = {name.casefold() for name in analysis.cluster_names}
    for given, profile in zip(analysis.clusters.names, profiles(analysis).clusters, strict=True):
        group, name = guidance.group(given or ""), given or suggested_name(profile.keywords)
        if not given and (not name or name.casefold() in taken):
            name = f"{name} ({profile.name})" if name else profile.name
        taken.add(name.casefold())
        rows, most = profile.typical, QUOTES
        if group and group.is_none and group.given:  # no misfit is typical of the others
            rows, most = list(group.given), MISFIT_QUOTES
        quotes = [text for text in dict.fromkeys(quotes_of(dataset, rows)) if text][:most]
        about, where = (group.about or "", group.where or "") if group else ("", "")
        yield Code(
            name,
            parent,
            about,
            profile.size,
            profile.keywords,
            quotes,
            where,
            profile.name,
            is_complete,
        )
    for group in guidance.real_groups:
        if group.name not in analysis.clusters.names:
            yield Code(
                group.name,
                parent,
                group.about or "",
                0,
                [],
                [],
                group.where or "",
                group.name,
                is_complete,
            )
