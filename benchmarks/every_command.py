"""Every command as a whole process, imports included, against a script of pandas and scikit-learn."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from every_input import Input, Timing

import linklab
from linklab.teaching.assignment import Assignment
from linklab.teaching.formats import assignment_code
from linklab.teaching.handin import HandIn, handin_code
from linklab.teaching.ready import ready_assignment
from linklab.teaching.rehearsal import random_pairs
from linklab.workspace.commands.answering import Say

# A child starts with its parent's peak memory, so a small process stands between.
MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
"""
FIT = """
from sklearn.cluster import KMeans
frame = read(path)
frame["cluster"] = KMeans(6, random_state=0).fit_predict(encode(frame))
"""
WRITE = 'frame.drop(columns="pixels", errors="ignore").to_csv(out, index=False)'
IRIS_FITS = """
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris
X = load_iris().data
for seed in range({}):
    KMeans(3, random_state=seed).fit(X)
"""
STUDENTS, TRIALS = 30, 5
# For each trial, reproduce fits four methods on four tables: without pairs, and with six sets.
FITS_A_TRIAL = 112


def cost(folder: Path, *arguments: object) -> tuple[float, float]:
    """Processor seconds and peak MB, the least of two runs."""
    command = [sys.executable, "-c", MEASURE, sys.executable, *map(str, arguments)]
    env = os.environ | {"PYTHONPATH": str(Path(linklab.__file__).parents[1])}
    runs = [subprocess.check_output(command, env=env, cwd=folder).split() for _ in range(2)]
    return min((float(seconds), float(peak)) for seconds, peak in runs)


def timed(folder: Path, words: list[object], floor: str, script: str) -> Timing:
    (ours, peak), (plain, plain_peak) = (
        cost(folder, "-m", "linklab.cli", *words),
        cost(folder, "-c", script),
    )
    return Timing(f"linklab {words[0]}", ours, floor, plain, peak / plain_peak)


def commands(given: Input) -> Iterator[Timing]:
    """Work on at most 20,000 rows is applied to all of them, as to next month's file."""
    folder, path = given.path.parent, given.path
    script = f"{given.kind.plain}\npath, out = {str(path)!r}, 'plain.csv'\n"
    work = linklab.Work(path, k=6)
    work.save(folder / "all.linklab")
    if given.n_rows > 20_000:
        lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
        (folder / "some.csv").write_text("".join(lines[:20_001]), encoding="utf-8")
    (linklab.Work(folder / "some.csv", k=6) if given.n_rows > 20_000 else work).save(
        folder / "some.linklab"
    )
    ids = work.workspace.dataset.ids
    pairs = [
        f"{ids[row]},{ids[row + 1]},{('must', 'cannot')[row % 4 // 2]}" for row in range(0, 40, 2)
    ]
    (folder / "pairs.csv").write_text("\n".join(["a,b,kind", *pairs]), encoding="utf-8")

    cluster = ["cluster", path, "--k=6", "--out=ours.csv"]
    yield timed(folder, cluster, "read, encode, KMeans, write", script + FIT + WRITE)
    score = ["score", path, "--k=6", "--pairs=pairs.csv"]
    yield timed(folder, score, "read, encode, KMeans", script + FIT)
    apply = ["apply", "some.linklab", path, "--out=ours.csv"]
    yield timed(folder, apply, "read, write", f"{script}frame = read(path)\n{WRITE}")
    describe = f"{script}read(path).groupby({given.kind.column!r}).describe()"
    yield timed(folder, ["describe", "all.linklab"], "read, describe()", describe)


def class_commands(folder: Path, times: int) -> Iterator[Timing]:
    """They take none of the inputs, so it is the students and the trials that grow."""
    assignment: Assignment = ready_assignment("iris")
    links = []
    for seed in range(STUDENTS * times):
        work = assignment.workspace()
        said = work.after(Say(random_pairs(assignment.marking_truth(), 5, seed))).state
        links.append(f"?handin={handin_code(assignment, HandIn(str(seed), said))}")
    (folder / "handins.txt").write_text("\n".join(links))
    (folder / "assignment.txt").write_text(f"?assignment={assignment_code(assignment)}")
    mark = ["mark", "assignment.txt", "handins.txt"]
    yield timed(folder, mark, "a KMeans for each student", IRIS_FITS.format(len(links)))
    reproduce = ["reproduce", "utility", f"--trials={TRIALS * times}", "--jobs=1", "--out=tables"]
    fits = IRIS_FITS.format(FITS_A_TRIAL * TRIALS * times)
    yield timed(folder, reproduce, f"{FITS_A_TRIAL} KMeans for each trial", fits)
