"""Every method of `Work`, every command and every page, each against a floor in the same run.

python benchmarks/everything.py [calls] [commands] [pages] [--inputs texts ...] [--only save ...] [--seed 1]

Each input is also taken at ten times its size. A job has grown too fast if it then takes over twelve
times as long, and its ratio to the floor has risen too. Commands need Linux.
"""

import argparse
import os
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # the floors' libraries come compiled

import every_page
from common import print_table
from every_call import calls
from every_command import class_commands, commands
from every_input import KINDS, Input, Timing

TIMES = 1, 10
TOO_FAST = 12
# Nobody waits for less, whatever its ratio.
NOTICED_SECONDS = 0.1

Results = dict[str, dict[str, dict[int, Timing]]]
"""By job, input and multiple of its size."""


def ratio(timing: Timing) -> float:
    return timing.seconds / timing.floor_seconds


def cell(by_size: dict[int, Timing]) -> str:
    def figures(timing: Timing) -> str:
        memory = f", memory {timing.memory_ratio:.1f}×" if timing.memory_ratio else ""
        return f"{1000 * timing.seconds:,.0f} ({ratio(timing):.1f}×{memory})"

    return " / ".join(map(figures, by_size.values())) or "–"


def report(results: Results) -> None:
    inputs = list(dict.fromkeys(name for each in results.values() for name in each))
    every = [
        (f"{name}{'' if times == 1 else f' × {times}'}", timing)
        for by_input in results.values()
        for name, by_size in by_input.items()
        for times, timing in by_size.items()
    ]
    floors = {timing.what: timing.floor for _, timing in every}
    print_table(
        ["ms (ratio), and at ten times the size", "floor", *inputs],
        (
            [what, floors[what], *(cell(by_input.get(name, {})) for name in inputs)]
            for what, by_input in results.items()
        ),
    )
    noticed = [each for each in every if each[1].seconds > NOTICED_SECONDS]
    worst = {t.what: (name, t) for name, t in sorted(noticed, key=lambda each: ratio(each[1]))}
    ranked = sorted(worst.values(), key=lambda each: -ratio(each[1]))[:12]
    print_table(
        ["the worst", "on", "ms (ratio)"], ([t.what, name, cell({1: t})] for name, t in ranked)
    )
    print_table(
        ["grew too fast", "on", "ms (ratio)"],
        (
            [what, name, cell(by_size)]
            for what, by_input in results.items()
            for name, by_size in by_input.items()
            if grew_too_fast(*by_size.values())
        ),
    )


def grew_too_fast(small: Timing, large: Timing | None = None) -> bool:
    if large is None or large.seconds < NOTICED_SECONDS:
        return False
    return large.seconds > TOO_FAST * small.seconds and ratio(large) > ratio(small)


def measure(options: argparse.Namespace, folder: Path, stack: ExitStack) -> Results:
    results: Results = {}

    def note(name: str, times: int, timings: Iterable[Timing]) -> None:
        for timing in timings:
            results.setdefault(timing.what, {}).setdefault(name, {})[times] = timing

    def written(name: str, times: int) -> Input:
        kind = KINDS[name]
        return Input.written(kind, kind.n_rows * times, folder / f"{name} {times}", options.seed)

    inputs = {(name, times): written(name, times) for name in options.inputs for times in TIMES}
    if "calls" in options.parts:
        for name in options.inputs:  # for the imports
            list(
                calls(
                    Input.written(KINDS[name], 150, folder / name, options.seed + 1), options.only
                )
            )
        for (name, times), given in inputs.items():
            note(name, times, calls(given, options.only))
    if "commands" in options.parts:
        for (name, times), given in inputs.items():
            note(name, times, commands(given))
        for times in TIMES:
            note("Iris", times, class_commands(folder, times))
    if "pages" in options.parts:
        browser = stack.enter_context(every_page.chromium())
        note("Iris", 1, every_page.starts(browser, folder))
        openings = stack.enter_context(every_page.servers(browser, folder))
        for (name, times), given in inputs.items():
            note(name, times, openings(given))
    return results


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=["calls", "commands", "pages"])
    parser.add_argument("--inputs", nargs="*", default=list(KINDS), choices=list(KINDS))
    parser.add_argument("--only", nargs="*", default=[], help="methods of Work")
    parser.add_argument("--seed", type=int, default=0)
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        report(measure(parser.parse_args(), Path(scratch), stack))
