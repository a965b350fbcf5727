"""The sentences of a methods paragraph that are about the data: rows, columns, gaps and scaling."""

from collections.abc import Iterator, Sequence

from linklab.data.dataset import Dataset
from linklab.data.encoders.encoding import FEATURE_ROLES
from linklab.models.catalogue import MODELS
from linklab.wording import count, listed, plural
from linklab.workspace.analysis import Analysis

MOST_NAMED = 30
TAKEN_AS = {
    "number": "as a number",
    "log": "as a number on a log scale",
    "category": "as a category",
    "ordinal": "as ordered levels",
    "set": "as a set of choices",
    "date": "as a date",
    "cyclic": "as a cycle",
    "place": "as a position on the globe",
    "text": "as text",
    "embedding": "as an embedding",
}
PICTURE_FEATURES = {
    "pixels": "its raw pixels",
    "eigenfaces": "the principal components of its pixels (eigenfaces)",
    "descriptor": "histograms of its edges and colours, and its brightness on a coarse grid",
}
SCALED = {
    "none": "The features were not scaled beforehand.",
    "standard": "Each {unit} was scaled to equal spread (z-scores).",
    "range": "Each {unit} was scaled to the range from 0 to 1.",
    "blocks": "Each {unit} was scaled to equal spread (z-scores), an embedding counting as one.",
}


def quoted(names: Sequence[str]) -> str:
    return listed(names, lambda name: f"“{name}”", most=MOST_NAMED)


def was(number: int) -> str:
    return "was" if number == 1 else "were"


def on_data(analysis: Analysis, group: str | None) -> Iterator[str]:
    dataset = analysis.dataset
    yield from _rows(dataset, group)
    if dataset.table.pictures is None:
        yield from _columns(dataset)
        yield from _gaps(dataset)
    else:
        yield _pictures(dataset)
    if dataset.awaited:
        yield "The pretrained model had not finished, so simpler features stood in for it."
    yield from _distances(analysis)


def _rows(dataset: Dataset, group: str | None) -> Iterator[str]:
    noun, whole = "row" if dataset.table.pictures is None else "picture", dataset.whole
    source = "the data" if whole.table.source_frame is not None else f"“{whole.table.title}”"
    if whole.is_built_in:
        source = f"LinkLab's built-in data set “{whole.name}”"
    rows = count(len(dataset), noun)
    if group is not None:
        yield f"We clustered the {rows} in the group “{group}”, of {len(whole):,} in {source}."
        return
    if not dataset.part_of:
        yield f"We clustered all {rows} of {source}."
        return
    yield f"We clustered {len(dataset):,} of the {count(len(whole), noun)} of {source}."
    if n_by_her := len(dataset.schema.left_out_by_her()):
        yield f"We left out {count(n_by_her, noun)} by hand."
    if n_blank := len(whole) - len(dataset) - n_by_her:
        yield f"We left out {count(n_blank, noun)} without a value in any column that was used."


def _columns(dataset: Dataset) -> Iterator[str]:
    schema = dataset.schema
    by_role = {role: names for role in FEATURE_ROLES if (names := schema.columns_with(role))}
    n_used = sum(map(len, by_role.values()))
    parts = []
    for role, names in by_role.items():
        each = "each " if len(names) > 1 and role not in ("place", "embedding") else ""
        parts.append(f"{quoted(names)}, {each}{TAKEN_AS[role]}")
    yield f"We used {count(n_used, 'column')}: {'; '.join(parts)}."
    if unused := [n for n, role in schema.roles.items() if role not in (*by_role, "together")]:
        n_unused = len(unused)
        yield f"The {plural('column', n_unused)} {quoted(unused)} {was(n_unused)} not clustered on."
    if "text" in by_role:
        how = "TF-IDF weights of its words, reduced by latent semantic analysis"
        if schema.text in MODELS and not dataset.awaited:
            how = _by_model(schema.text)
        yield f"Each text was represented by {how}."


def _pictures(dataset: Dataset) -> str:
    features = str(dataset.schema.features)
    if dataset.awaited:
        return f"Each picture was represented by {count(dataset.X.shape[1], 'feature')}."
    if features in MODELS:
        return f"Each picture was represented by {_by_model(features)}."
    assert dataset.table.pictures is not None
    height, width = dataset.table.pictures.shape[1:3]
    return (
        f"Each picture, at {width} × {height} pixels, was represented by "
        f"{PICTURE_FEATURES[features]}: {count(dataset.X.shape[1], 'feature')}."
    )


def _by_model(name: str) -> str:
    model = MODELS[name]
    return (
        f"its vector from the pretrained model {model.repository} (revision {model.revision[:7]})"
    )


def _gaps(dataset: Dataset) -> Iterator[str]:
    sizes = {name: len(rows) for name, rows in dataset.gaps.items() if len(rows)}
    n_texts = sum(sizes.pop(name, 0) for name in dataset.schema.columns_with("text"))
    if n_gaps := sum(sizes.values()):
        yield (
            f"In {quoted(list(sizes))}, {count(n_gaps, 'missing value')} {was(n_gaps)} "
            "imputed from the rest of the row."
        )
    if n_texts:
        yield (
            f"We gave the average of the texts to {count(n_texts, 'text')} that {was(n_texts)} "
            "empty or had no usable word."
        )
    if not (n_gaps or n_texts):
        yield "No value had to be imputed."


def _distances(analysis: Analysis) -> Iterator[str]:
    dataset, schema = analysis.dataset, analysis.dataset.schema
    if schema.compare != "values":
        names = list(dict.fromkeys(dataset.column_groups[j] for j in dataset.encoding.compared))
        how = (
            "as a share of the row's total" if schema.compare == "shares" else "less the row's mean"
        )
        yield f"Each value of {quoted(names)} was taken {how}."
    unit = "column"
    if dataset.table.pictures is not None:
        unit = "feature" if len(dataset.attributes) > 1 else "vector, as a whole,"
    yield SCALED[analysis.settings.scaling].format(unit=unit)
    has_blocks = any(schema.columns_with(role) for role in ("category", "set", "text"))
    if has_blocks and analysis.settings.scaling in ("standard", "blocks"):
        yield "The features of a category, a set or a text were scaled together, as one column."
    for name, trace in analysis.settings.avoided:
        also = ", and regressed out of the other columns" if trace else ""
        yield f"“{name}” was left out of the distances{also}."
    if together := schema.columns_with("together"):
        yield f"Rows with the same value in {quoted(together)} were averaged and kept together."
