"""What a release made public stays as it was. Each release adds a file; none is ever edited."""

import json
from pathlib import Path

import pytest

from tests.support import interface

import linklab

FILES = sorted((Path(__file__).parent / "samples").glob("released-*.json"))
# One worker, so that the examples are fitted once.
pytestmark = pytest.mark.xdist_group("released")


@pytest.fixture(params=FILES, ids=lambda path: path.stem)
def released(request):
    return json.loads(request.param.read_text(encoding="utf-8"))


@pytest.fixture(scope="module")
def examples():
    return interface.examples()


def accepts_old_calls(before, now):
    """Whether `now` is `before` plus optional parameters that move no positional one."""
    kept = [parameter for parameter in now if parameter in before]
    added = [parameter for parameter in now if parameter not in before]
    positional = [parameter for parameter in before if parameter.startswith("POSITIONAL")]
    all_optional = all("=" in parameter or parameter.startswith("VAR") for parameter in added)
    return kept == before and now[: len(positional)] == positional and all_optional


@pytest.mark.parametrize(
    ("function", "accepted"),
    [
        (lambda a, b=1, *, c=2: None, True),
        (lambda a, b=1, new=0, *, newer=0, c=2: None, True),
        (lambda a, new=0, b=1, *, c=2: None, False),
        (lambda a, b=1, *, c=2, new: None, False),
        (lambda a, *, b=1, c=2: None, False),
        (lambda a, b=1, *, c=3: None, False),
        (lambda a, b=1: None, False),
        (lambda renamed, b=1, *, c=2: None, False),
    ],
)
def test_only_optional_parameters_may_be_added(function, accepted):
    before = interface.parameters(lambda a, b=1, *, c=2: None)
    assert accepts_old_calls(before, interface.parameters(function)) == accepted


def test_names_and_signatures(released):
    for name, before in released["names"].items():
        assert name in linklab.__all__
        now = interface.parameters(getattr(linklab, name))
        assert accepts_old_calls(before, now), f"{name} took {before}, and now takes {now}"


def test_attributes_methods_and_columns(released, examples):
    for owner, members in released["members"].items():
        for name, before in members.items():
            now = interface.member(examples[owner], name)
            if before is None or now is None:
                assert now == before, f"{owner}.{name} changed between method and attribute"
            else:
                assert accepts_old_calls(before, now), f"{owner}.{name} now takes {now}"


def test_errors_keep_their_classes_and_agreement_its_order(examples):
    assert isinstance(examples["ContradictionError"], linklab.ContradictionError)
    assert isinstance(examples["InfeasibleError"], linklab.InfeasibleError)
    assert examples["agreement"]._fields == ("rand", "ari", "nmi", "pairwise_f")


def test_built_in_data_sets(released):
    for name in released["datasets"]:
        data = linklab.load_dataset(name)
        assert len(data.X) == len(data.y) > 0, name


def test_commands_and_flags(released):
    commands = interface.commands()
    for command, flags in released["commands"].items():
        for flag, before in flags.items():
            now, where = commands[command][flag], f"{command} {flag}"
            assert now["takes_value"] == before["takes_value"], where
            assert now["repeats"] == before["repeats"], where
            if not before["required"]:
                assert now["default"] == before["default"], where
            if now["choices"] is not None:
                assert before["choices"] is not None, where
                assert set(before["choices"]) <= set(now["choices"]), where
        required = {flag for flag, now in commands[command].items() if now["required"]}
        assert required <= {flag for flag, before in flags.items() if before["required"]}, command


def test_page_addresses(released):
    assert released["addresses"].items() <= interface.addresses().items()
