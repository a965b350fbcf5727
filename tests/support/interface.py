"""The public interface as plain data. To record a release, from the project's root:

PYTHONPATH=core python -m tests.support.interface > tests/samples/released-4.json
"""

import argparse
import inspect
import json
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch

import pandas as pd

from pages.parts import shell
from pages.parts.learn.lesson_page import LESSONS

import linklab
from linklab.cli.arguments import build_parser

# What docs/python.md promises of each object in `examples`.
CLUSTERER = "fit fit_predict predict labels_ notes_"
KMEANS = f"{CLUSTERER} cluster_centers_ inertia_ objective_ n_iter_"
TRANSFORMER = "fit transform fit_transform notes_"
DOCUMENTED = {
    "COPKMeans": KMEANS,
    "PCKMeans": f"{KMEANS} weight_",
    "MKMeans": f"{KMEANS} metric_",
    "MPCKMeans": f"{KMEANS} metric_",
    "PreferenceKMeans": f"{KMEANS} weights_ slack_",
    "AutoCluster": f"{CLUSTERER} predict_proba confidence_ summary_ names_ n_clusters_ outliers_",
    "CombinedMetric": f"{TRANSFORMER} weights_ slack_ lam_",
    "XingMetric": f"{TRANSFORMER} metric_ weights_",
    "RCA": f"{TRANSFORMER} metric_",
    "Work": "same different answer answer_page add_group remove_group only_groups exclude include put "
    "prefer rely_less rely_again skip rename split merge unsplit inside adopt_sql lock unlock offers "
    "choose configure undo redo table profile sql sql_agreement codebook ask_page scores notes ask "
    "ask_pairs rows apply save show",
    "PairSet": "relation closure groups must_link cannot_link",
    "ContradictionError": "cannot_link chain",
    "InfeasibleError": "rows n_clusters gave_up",
    "agreement": "rand ari nmi pairwise_f",
    "check_pairs": "a b kind doubt drop",
    "load_dataset": "X y feature_names column_groups notes name description credit features",
    "load_workspace": "table apply",
    "rank_pair_sets": "informativeness coherence score",
    "reproduce": "summary trials notes",
    "reproduce.summary": "table dataset method quantity published measured low high n",
    "score_pairs": "informativeness coherence mean_overlap is_estimate must_link cannot_link "
    "informative_must informative_cannot clashes random_sets",
    "score_pairs.clashes": "must_link cannot_link overlap unusual",
    "score_pairs.random_sets": "informativeness coherence mean_overlap",
}
DATASETS = (
    "iris wine glass ionosphere wdbc spambase balance digits blobs corners stripes moons arcs "
    "definitions faces faces-10 faces-20 faces-40"
)


def examples():
    """A fitted model of each class, and what each function returns."""
    iris = linklab.load_dataset("iris")
    X, y = iris.X, iris.y
    must, cannot = linklab.sample_pairs(y, 40, random_state=0)
    preferences = [(2, 1, "much")]
    models = [
        linklab.COPKMeans(3),
        linklab.PCKMeans(3),
        linklab.MKMeans(3),
        linklab.MPCKMeans(3),
        linklab.PreferenceKMeans(3, preferences=preferences),
        linklab.AutoCluster(3),
        linklab.CombinedMetric(preferences),
        linklab.XingMetric(),
        linklab.RCA(),
    ]
    found = {type(m).__name__: m.fit(X, must_link=must, cannot_link=cannot) for m in models}
    report = linklab.score_pairs(X, y, must, cannot)
    result = linklab.reproduce(
        "utility",
        datasets={"iris": (X, y)},
        estimators={"cop": linklab.COPKMeans(n_init=1)},
        n_trials=2,
    )
    triangle = [(0, 1), (1, 2), (0, 2)]
    return found | {
        "Work": linklab.Work("iris"),
        "PairSet": linklab.PairSet(len(X), must, cannot),
        "ContradictionError": _refusal(X, must_link=triangle[:2], cannot_link=triangle[2:]),
        "InfeasibleError": _refusal(X, cannot_link=triangle),
        "agreement": linklab.agreement(y, y),
        "check_pairs": linklab.check_pairs(found["AutoCluster"], X, must, cannot),
        "load_dataset": iris,
        "load_workspace": linklab.load_workspace(Path(__file__).parents[1] / "samples/v2.linklab"),
        "rank_pair_sets": linklab.rank_pair_sets(X, y, [(must, cannot)]),
        "reproduce": result,
        "reproduce.summary": result.summary,
        "score_pairs": report,
        "score_pairs.clashes": report.clashes[0],
        "score_pairs.random_sets": report.random_sets,
    }


def _refusal(X, **pairs):
    try:
        linklab.COPKMeans(2).fit(X, **pairs)
    except ValueError as error:
        return error
    raise AssertionError("The pairs were accepted.")


def parameters(function):
    """Each as "KIND name" or "KIND name=default"."""
    found = []
    for parameter in inspect.signature(function).parameters.values():
        text = f"{parameter.kind.name} {parameter.name}"
        if parameter.default is not parameter.empty:
            text += f"={parameter.default!r}"
        found.append(text)
    return found


def member(example, name):
    """A method's parameters, or None for an attribute or a column. Raises if there is none."""
    value = example[name] if isinstance(example, pd.DataFrame) else getattr(example, name)
    return parameters(value) if callable(value) else None


def commands(parser=None):
    """For each command, its flags. Positional arguments are numbered from 1."""
    parser = parser or build_parser()
    flags = {}
    found = {parser.prog: flags}
    n_positional = 0
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                found |= commands(command)
            continue
        if not action.option_strings:
            n_positional += 1
        for name in action.option_strings or [f"argument {n_positional}"]:
            flags[name] = {
                "takes_value": action.nargs != 0,
                "repeats": isinstance(action, argparse._AppendAction),
                "required": action.required,
                "default": action.default,
                "choices": list(action.choices) if action.choices else None,
            }
    return found


def addresses():
    """The script behind each address that the app hands to Streamlit."""
    with (
        patch("streamlit.Page") as page,
        patch("streamlit.navigation", side_effect=InterruptedError),
        suppress(InterruptedError),
    ):
        shell.run()
    found = {}
    for call in page.call_args_list:
        path = "" if call.kwargs.get("default") else call.kwargs["url_path"]
        found[f"/{path}"] = call.args[0]
    return found | {f"/learn?lesson={number}": found["/learn"] for number in LESSONS}


def describe():
    objects = examples()
    return {
        "names": {name: parameters(getattr(linklab, name)) for name in sorted(linklab.__all__)},
        "members": {
            owner: {name: member(objects[owner], name) for name in names.split()}
            for owner, names in DOCUMENTED.items()
        },
        "datasets": [name for name in DATASETS.split() if linklab.load_dataset(name)],
        "commands": commands(),
        "addresses": addresses(),
    }


if __name__ == "__main__":
    print(json.dumps(describe(), indent=1))
