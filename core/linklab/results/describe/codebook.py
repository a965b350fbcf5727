"""Each theme and sub-theme, as a researcher reports them. It is also a groups file."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from linklab.results.describe.keywords import suggested_name
from linklab.results.describe.profiles import profiles
from linklab.workspace.analysis import Analysis
from linklab.workspace.nesting import insides

QUOTES = 3
LONGEST_QUOTE = 600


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


def codes(analysis: Analysis) -> list[Code]:
    """A theme's sub-themes follow it."""
    inner = {analysis.cluster_names[h]: each for h, each in insides(analysis).items()}
    found = []
    for code in _codes(analysis, ""):
        found += [code, *(_codes(inner[code.name], code.name) if code.name in inner else [])]
    return found


def codebook_table(analysis: Analysis) -> pd.DataFrame:
    rows = [
        (*code[:4], ", ".join(code.keywords), "\n".join(code.quotes), code.condition, code.cluster)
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
    ]
    table = pd.DataFrame(rows, columns=headings)
    is_needed = {
        "condition": table["condition"] != "",
        "cluster name": table["cluster name"] != table["name"],
    }
    return table.drop(columns=[name for name, rows in is_needed.items() if not rows.any()])


def _codes(analysis: Analysis, parent: str) -> Iterator[Code]:
    dataset, guidance = analysis.dataset, analysis.guidance
    texts = [dataset.table.text(name) for name in dataset.schema.columns_with("text")]
    taken = {name.casefold() for name in analysis.cluster_names}
    for given, profile in zip(analysis.clusters.names, profiles(analysis).clusters, strict=True):
        group, name = guidance.group(given or ""), given or suggested_name(profile.keywords)
        if not given and (not name or name.casefold() in taken):
            name = f"{name} ({profile.name})" if name else profile.name
        taken.add(name.casefold())
        typical = (
            " ".join(" ".join(c.iloc[row] for c in texts).split()) for row in profile.typical
        )
        quotes = [_shortened(text) for text in dict.fromkeys(typical) if text][:QUOTES]
        about, where = (group.about or "", group.where or "") if group else ("", "")
        yield Code(name, parent, about, profile.size, profile.keywords, quotes, where, profile.name)
    for group in guidance.real_groups:
        if group.name not in analysis.clusters.names:
            yield Code(
                group.name, parent, group.about or "", 0, [], [], group.where or "", group.name
            )


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_QUOTE else f"{text[: LONGEST_QUOTE - 1]}…"
