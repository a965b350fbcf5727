"""Promises about the project as a whole."""

import json
import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import linklab
from linklab.cli.arguments import build_parser

ROOT = Path(__file__).parents[1]
DOCS = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def modules_after(code):
    script = f"{code}\nimport sys; print(*sys.modules)"
    env = os.environ | {"PYTHONPATH": str(ROOT / "core")}
    return set(subprocess.check_output([sys.executable, "-c", script], env=env, text=True).split())


def test_the_library_never_imports_streamlit():
    """Not even `cli.server` does, until it is asked to start the app."""
    names = set()
    for path in (ROOT / "core/linklab").rglob("*.py"):
        parts = path.relative_to(ROOT / "core").with_suffix("").parts
        if parts[-1] != "__main__":  # importing it would run the command
            names.add(".".join(parts).removesuffix(".__init__"))
    loaded = modules_after(f"import {', '.join(sorted(names))}")
    assert "linklab.cli.server" in loaded
    assert not loaded & {"streamlit", "pages"}


def test_the_first_page_needs_neither_numba_nor_scikit_learn():
    loaded = modules_after(
        "from linklab import load_dataset; from linklab.workspace.workspace import Workspace\n"
        "from linklab.workspace.commands.answering import AddTruePairs\n"
        "work = Workspace(load_dataset('iris')); work.apply(AddTruePairs(5))\n"
        "from linklab.workspace.scores import Scores; result = Scores(work.analyse())\n"
        "assert result.accuracy[0].ari > 0.7 and len(result.pair_states) == 5"
    )
    assert not loaded & {"numba", "sklearn", "scipy.stats"}


def test_the_benchmark_times_every_public_method_and_command(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    cases = import_module("every_call").CASES
    assert [name for name in vars(linklab.Work) if name[0] != "_" and name not in cases] == []
    script = (ROOT / "benchmarks/every_command.py").read_text(encoding="utf-8")
    commands = re.search(r"\{(.*?)\}", build_parser().format_help())[1].split(",")
    assert len(commands) >= 6
    assert [name for name in commands if f'["{name}", ' not in script] == []


def test_every_public_name_is_in_the_reference():
    reference = (ROOT / "docs/python.md").read_text(encoding="utf-8")
    assert [name for name in linklab.__all__ if f"`{name}" not in reference] == []


@pytest.mark.parametrize("page", DOCS, ids=lambda page: page.name)
def test_the_docs_links_lead_somewhere_and_their_examples_run(
    page, model_hub, tmp_path, monkeypatch
):
    text = page.read_text(encoding="utf-8")
    targets = re.findall(r"\]\((?!http|#)([^)#]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []
    if page.name == "guide.md":
        model_hub("meaning")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), {})


def test_the_example_notebook_runs(tmp_path, monkeypatch):
    cells = json.loads((ROOT / "docs/example.ipynb").read_text(encoding="utf-8"))["cells"]
    monkeypatch.chdir(tmp_path)
    exec("\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code"), {})
    assert linklab.load_workspace("flowers.linklab").table()["cluster name"][0] == "Setosa"


def test_without_its_extra_the_board_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "anywidget", None)
    with pytest.raises(ImportError, match=r"linklab\[notebook\]"):
        linklab.Work("iris", k=3).show()
