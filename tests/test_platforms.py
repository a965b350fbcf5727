import runpy
import sys
from pathlib import Path

import pytest

from linklab.cli.flags import quoted

SETUP = runpy.run_path(str(Path(__file__).parents[1] / "scripts/setup_venv.py"))


@pytest.mark.parametrize(
    ("facts", "reason"),
    [
        ("3.12 linux-x86_64 x86_64", None),
        ("3.13 macosx-10.13-universal2 arm64", None),
        ("3.11 win-amd64 ARM64", None),
        ("3.12 macosx-10.13-universal2 x86_64", "numba"),
        ("3.12 win-arm64 ARM64", "cvxpy"),
        ("3.12 win32 AMD64", "32-bit"),
        ("3.14 win-amd64 AMD64", "Python 3.14"),
    ],
)
def test_each_python_is_taken_or_told_why_not(facts, reason):
    found = SETUP["objection"](*facts.split())
    assert found is None if reason is None else reason in found


def test_the_first_python_that_will_do_is_chosen():
    too_new = [sys.executable, "-c", "print('3.14 linux-x86_64 x86_64')"]
    assert SETUP["choose"]([["no-such-python"], too_new, [sys.executable]]) == [sys.executable]
    with pytest.raises(SystemExit, match=r"it is Python 3\.14"):
        SETUP["choose"]([too_new])


@pytest.mark.parametrize(
    ("word", "written"),
    [
        ("age=number", "age=number"),
        (";", '";"'),
        ("a & b=shown", '"a & b=shown"'),
        ('5" disk', '"5"" disk"'),
        ("a b\\", '"a b\\\\"'),
    ],
)
def test_suggested_flags_are_quoted_for_cmd_on_windows(word, written, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        found = quoted(word)
    assert found == written
