"""Makes .venv with a Python that LinkLab supports and installs into it, or says why it cannot.

python scripts/setup_venv.py [requirements file]

Any Python from 3.8 on can run this, so it uses nothing newer.
"""

from __future__ import annotations

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VERSIONS = ("3.13", "3.12", "3.11")
# Not sysconfig alone: a universal build for macOS names no processor.
PROBE = (
    "import platform, sys, sysconfig; "
    "print('%d.%d' % sys.version_info[:2], sysconfig.get_platform(), platform.machine())"
)


def objection(version: str, build: str, machine: str) -> str | None:
    """Why the requirements cannot be installed for this Python."""
    if build.startswith("macosx") and machine == "x86_64":
        return (
            "it is for Intel Macs, for which numba has no wheel. On Apple silicon, install an "
            "arm64 Python. On an Intel Mac, use a hosted LinkLab or a Linux container"
        )
    if build == "win-arm64":
        return "it is for Windows on ARM, for which cvxpy has no wheel. Install the x64 Python"
    if build == "win32":
        return "it is a 32-bit Python. Install the 64-bit one"
    if version not in VERSIONS:
        return f"it is Python {version}"
    return None


def candidates(venv_python: Path) -> list[list[str]]:
    if venv_python.exists():
        return [[str(venv_python)]]
    if chosen := os.environ.get("PYTHON"):
        return [[chosen]]
    if sys.platform == "win32":
        return [[sys.executable], *(["py", f"-{version}"] for version in VERSIONS)]
    return [[sys.executable], *([f"python{version}"] for version in VERSIONS)]


def choose(commands: list[list[str]]) -> list[str]:
    reasons = []
    for command in commands:
        try:
            facts = subprocess.check_output(
                [*command, "-c", PROBE], text=True, stderr=subprocess.DEVNULL
            )
        except (OSError, subprocess.CalledProcessError):
            continue
        if not (reason := objection(*facts.split())):
            return command
        reasons.append(f"\n{' '.join(command)} will not do: {reason}.")
    sys.exit(
        f"LinkLab needs a 64-bit Python 3.11, 3.12 or 3.13.{''.join(reasons)}\n"
        "Get one from python.org, delete .venv if there is one, and run this again."
    )


def main(requirements: str = "requirements.txt") -> int:
    python = ROOT / ".venv" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    command = choose(candidates(python))
    has_pip = any(python.parent.glob("pip*"))
    if not has_pip and (code := subprocess.call([*command, "-m", "venv", str(ROOT / ".venv")])):
        return code
    install = [str(python), "-m", "pip", "install", "--quiet", "-r", requirements]
    return subprocess.call(install, cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
