"""Many visitors on a server with a memory budget, through the app's websocket on loopback.

python benchmarks/classroom.py [room iris anything tables heavy picture passing]
    [--seconds 60] [--students 100] [--megabytes 1024] [--data iris]
"""

import argparse
import asyncio
import io
import itertools
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Awaitable
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from common import print_table
from PIL import Image
from visitors import Visitor, megabytes, peak_megabytes, watch_room

import linklab
from linklab.data.builtin import BUILT_IN
from linklab.data.dataset import Dataset
from linklab.data.schema import Schema
from linklab.files.tables import parse_table
from linklab.teaching.assignment import Assignment, Brief
from linklab.teaching.formats import assignment_code
from linklab.teaching.notebook import Notebook, Ticket
from linklab.teaching.rooms.register import Register
from linklab.teaching.rooms.registry import Rooms
from linklab.workspace.commands.configuring import Configure
from linklab.workspace.fitting.methods import METHODS
from linklab.workspace.workspace import Workspace

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/browser"))
from driver import serve

PAUSE = 5
BETWEEN_CLICKS = 1
FULL_EACH = {"method": "mpck", "metric_shape": "full per cluster"}

built_in = cache(linklab.load_dataset)


def work_on(dataset: Dataset, view: str = "auto", **settings: object) -> Workspace:
    work = Workspace(dataset)
    work.apply(Configure(settings))
    work.view = replace(work.view, kind=view)
    return work


def any_work(seed: int) -> Workspace:
    """Any built-in set, method, kind of distance and scaling."""
    rng = np.random.default_rng(seed)
    data, method = str(rng.choice(list(BUILT_IN))), str(rng.choice(list(METHODS)))
    shape = str(rng.choice(METHODS[method].metric_shapes or ["diagonal"]))
    scaling = str(rng.choice(["none", "standard", "range"]))
    return work_on(built_in(data), method=method, metric_shape=shape, scaling=scaling)


def table(seed: int, n_rows: int, n_columns: int) -> tuple[bytes, np.ndarray]:
    rng = np.random.default_rng(seed)
    y = rng.integers(5, size=n_rows)
    X = rng.normal(size=(n_rows, n_columns)) + 2 * rng.normal(size=(5, n_columns))[y]
    return pd.DataFrame(X.round(1 if n_rows > 50_000 else 2)).add_prefix("x").to_csv(
        index=False
    ).encode(), y


async def answer(visitor: Visitor, y: np.ndarray, seed: int, n: int, pause: float) -> list[float]:
    times = []
    rows = np.random.default_rng(seed).permutation(len(y))[: len(y) // 2 * 2]
    for a, b in np.sort(rows.reshape(-1, 2))[:n].tolist():
        end = time.monotonic() + pause
        if pause:
            await visitor.ask_why(a)
            await asyncio.sleep(BETWEEN_CLICKS)
        times.append(await visitor.add_pair(a, b, "must" if y[a] == y[b] else "cannot"))
        await visitor.follow_review(end - time.monotonic())
        await asyncio.sleep(max(end - time.monotonic(), 0))
    return times


async def student(url: str, work: Workspace, seed: int, n: int, pause: float) -> tuple[list, list]:
    """The round trips, and the errors. With a pause, the class arrives over four times that."""
    await asyncio.sleep(np.random.default_rng(seed).random() * 4 * pause)
    async with Visitor(url, work=work) as visitor:
        return await answer(visitor, work.dataset.y, seed, n, pause), visitor.errors


async def with_peak(server, work: Awaitable) -> tuple[object, int]:
    future = asyncio.ensure_future(work)
    return tuple(await asyncio.gather(future, peak_megabytes(server.pid, future)))


def timing_rows(results: list[tuple[list, list]], lone: float) -> list[tuple[str, object]]:
    median, slow = np.percentile([taken for times, _ in results for taken in times], [50, 95])
    errors = Counter(error[:70] for _, errors in results for error in errors)
    return [
        ("errors, refusals, lost or crossed pairs", dict(errors) or 0),
        ("a lone visitor's median, beforehand", f"{1000 * lone:,.0f} ms"),
        ("median", f"{1000 * median:,.0f} ms, {median / lone:.1f}×"),
        ("95th percentile", f"{1000 * slow:,.0f} ms, {slow / lone:.1f}×"),
    ]


async def a_class(server, works: list[Workspace], seconds: int, title: str) -> None:
    alone = [await student(server.url, work, 0, 3, 0) for work in works[:15]]
    lone = np.median([taken for times, _ in alone for taken in times])
    async with Visitor(server.url, "experiments") as teacher:
        await teacher.rerun("Trials", double_value=1000)
        await teacher.rerun("Run", trigger_value=True)
        students = (
            student(server.url, work, seed, seconds // PAUSE, PAUSE)
            for seed, work in enumerate(works)
        )
        results, peak = await with_peak(server, asyncio.gather(*students))
        await teacher.rerun()
        assert teacher.timer, "the experiment did not last"
    rows = [*timing_rows(results, lone), ("peak memory", f"{peak} MB")]
    print_table([f"{len(works)} students {title}, and an experiment", "measured"], rows)


async def on_iris(server, options) -> None:
    works = [work_on(built_in("iris")) for _ in range(options.students)]
    await a_class(server, works, options.seconds, "on Iris")


async def on_anything(server, options) -> None:
    works = [any_work(seed) for seed in range(options.students)]
    await a_class(server, works, options.seconds, "with any data and settings")


async def in_a_room(server, options) -> None:
    """The teacher's and the students' browsers come with what joining would have stored."""
    dataset, register = built_in(options.data), Register(Rooms())
    brief = Brief("Room", "Sort them.", dataset.column_with("label"), 0.9, 100, hidden=())
    room = register.room(register.open(Assignment.of(work_on(dataset), brief)))
    acknowledged, shown = [], []

    async def seated(seed: int, n: int, pause: float) -> tuple[list, list]:
        await asyncio.sleep(np.random.default_rng(seed).random() * 4 * pause)
        visitor, notebook = Visitor(server.url, f"join?room={room.id}"), Notebook()
        ticket = Ticket(str(seed), f"s{seed}", seed + 1, assignment_code(room.assignment))
        notebook.note_ticket(room.id, ticket)
        visitor.stored["notebook"], visitor.acknowledged = notebook.packed(), acknowledged
        async with visitor:
            visitor.page = visitor.query = ""  # the server has taken her on to Explore
            watching = asyncio.ensure_future(watch_room(server.url, room.id))
            await visitor.wait_for_runs()
            times = await answer(visitor, dataset.y, seed, n, pause)
            watching.cancel()
            return times, visitor.errors

    async def project(teacher: Visitor, work: asyncio.Future) -> None:
        """It turns to the next screen every eight seconds."""
        for number in itertools.count(1):
            on_show = teacher.data["projector.js"]
            wish = {"line": on_show["line"], "number": number}
            screen = on_show["screens"][number % len(on_show["screens"])]
            await teacher.tell("projector.js", wish | {"screen": screen})
            for _ in range(8):
                shown.append((time.monotonic(), teacher.data["projector.js"]["answers"]))
                if work.done() and shown[-1][1] == len(acknowledged):
                    return
                await teacher.tick()

    teacher = Visitor(server.url, "learn")
    teacher.stored["rooms"] = register.packed()
    async with teacher:
        alone = [await seated(options.students + seed, 8, 0) for seed in range(4)]
        lone, n_before = np.median([times for times, _ in alone[1:]]), len(acknowledged)
        await teacher.rerun("tabs", string_value="Projector")
        students = (
            seated(seed, options.seconds // PAUSE, PAUSE) for seed in range(options.students)
        )
        work = asyncio.ensure_future(with_peak(server, asyncio.gather(*students)))
        await project(teacher, work)
    results, peak = await work
    lags = [
        next(when for when, n_shown in shown if n_shown > index) - answered
        for index, answered in list(enumerate(acknowledged))[n_before:]
    ]
    behind = "{:.1f} s, {:.1f} s, {:.1f} s".format(*np.percentile(lags, [50, 95, 100]))
    rows = timing_rows([*results, ([], teacher.errors)], lone)
    rows += [("the projector's lag: median, 95th, most", behind), ("peak memory", f"{peak} MB")]
    print_table([f"{options.students} students in a room on {options.data}", "measured"], rows)


async def own_tables(server, options) -> None:
    tables, all_in = [table(seed, 20_000, 30) for seed in range(31)], asyncio.Barrier(30)

    async def owner(seed: int, n: int, pause: float) -> tuple[list, list]:
        await asyncio.sleep(seed % 30)
        async with Visitor(server.url, "data") as visitor:
            await visitor.upload({"mine.csv": tables[seed][0]})
            await visitor.visit("")
            if pause:
                await all_in.wait()
                await asyncio.sleep(np.random.default_rng(seed).random() * pause)
            return await answer(visitor, tables[seed][1], seed, n, pause), visitor.errors

    async def embedder() -> str:
        words = pd.Series(built_in("definitions").table.frame["text"])
        texts = pd.concat([words + f" ({copy})" for copy in range(3)])[:2000]
        await asyncio.sleep(30)
        async with Visitor(server.url, "data") as visitor:
            await visitor.upload({"texts.csv": texts.to_csv(index=False).encode()})
            start = time.perf_counter()
            button = next(label for label in visitor.widgets if label.startswith("Compare by"))
            await visitor.rerun(button, trigger_value=True)
            await visitor.wait_for_runs()
            return str(visitor.errors or f"{time.perf_counter() - start:.0f} s")

    lone = np.median((await owner(30, 9, 0))[0])
    owners = (owner(seed, options.seconds // 10, PAUSE) for seed in range(30))
    (embedded, *results), peak = await with_peak(server, asyncio.gather(embedder(), *owners))
    rows = [*timing_rows(results, lone), ("2,000 texts", embedded), ("peak memory", f"{peak} MB")]
    print_table(["30 students, each with a table of 20,000 × 30", "measured"], rows)


async def heavy(server, _) -> None:
    async def opened(work: Workspace, content: bytes | None = None, experiment: str = "") -> list:
        """The seconds that the heavy step held up her page, and what she was told."""
        async with Visitor(server.url, "data", work) as visitor:
            if content:
                await visitor.upload({"table.csv": content})
            start = time.perf_counter()
            await visitor.visit("experiments" if experiment else "")
            if experiment:
                start = time.perf_counter()
                await visitor.rerun("experiment", string_value=experiment)
            taken = time.perf_counter() - start
            if experiment:
                await visitor.wait_for_runs()
            elif not visitor.errors:
                taken = max(taken, await visitor.add_pair(0, 1, "must"))
            return [taken, visitor.errors]

    def uploaded(content: bytes, **settings: object) -> Awaitable:
        experiment = settings.pop("experiment", "")
        dataset = Dataset.of(parse_table(content, "table.csv"), Schema())
        return opened(work_on(dataset, **settings), content, experiment)

    levels = np.random.default_rng(0).integers(100, size=(3000, 10))
    categories = pd.DataFrame(levels).map("c{}".format).add_prefix("x").to_csv(index=False).encode()
    cases = {
        "Faces: 40 people, full for each cluster": opened(
            work_on(built_in("faces-40"), **FULL_EACH)
        ),
        "ten 100-level categories, the same, k = 30": uploaded(categories, k=30, **FULL_EACH),
        "the learned view at 100,000 × 30, the same, k = 20": uploaded(
            table(0, 100_000, 30)[0], view="learned", k=20, **FULL_EACH
        ),
        "Compare methods at 100,000 × 40": uploaded(
            table(1, 100_000, 40)[0], experiment="Compare methods"
        ),
        "stored work with k = 1,000": opened(work_on(built_in("spambase"), k=1000)),
    }
    rows = []
    for name, case in cases.items():
        (taken, errors), peak = await with_peak(server, case)
        await asyncio.sleep(8)  # for the server to notice that she has gone
        rows.append([name, peak, f"{taken:.1f}", errors[0][:90] if errors else "done"])
        print(rows[-1], file=sys.stderr)  # each takes a while
    print_table(["one after another", "peak, MB", "longest wait, s", "outcome"], rows)


async def large_picture(server, _) -> None:
    files = {}
    for name, size in ("large.png", (11_000, 9_000)), ("a.png", (64, 64)), ("b.png", (64, 64)):
        Image.new("RGBA", size, (len(files), 90, 0, 128)).save(file := io.BytesIO(), "PNG")
        files[name] = file.getvalue()
    async with Visitor(server.url, "data") as visitor:
        before = megabytes(server.pid)
        peak = (await with_peak(server, visitor.upload(files)))[1]
    print_table(
        ["a 99-megapixel PNG", "measured"],
        [["added peak", f"{peak - before} MB"], ["errors", len(visitor.errors)]],
    )


async def passing(server, _) -> None:
    memory, work = [], work_on(built_in("iris"))
    for seed in range(1, 501):
        await student(server.url, work, seed, 1, 0)
        if seed % 100 == 0:
            memory.append(megabytes(server.pid))
    print_table(["after passing visitors", "100", "200", "300", "400", "500"], [["MB", *memory]])


SCENES = {
    "room": in_a_room,
    "iris": on_iris,
    "anything": on_anything,
    "tables": own_tables,
    "heavy": heavy,
    "picture": large_picture,
    "passing": passing,
}


async def play(scene, server, options) -> None:
    async with Visitor(server.url) as visitor:
        await visitor.wait_for_runs()
    await asyncio.sleep(PAUSE)  # for the warm-up
    await scene(server, options)
    print(f"\nThe machine's load was {psutil.getloadavg()[0]:.1f}.", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("scenes", nargs="*", default=list(SCENES))
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--megabytes", default="1024")
    parser.add_argument("--data", default="iris", help="for the room")
    options = parser.parse_args()
    for name in options.scenes:
        # A small host's limits would skip the picture unread.
        scale = "1" if name == "picture" else "0.1"
        env = {"LINKLAB_MEMORY_MB": options.megabytes, "LINKLAB_LIMIT_SCALE": scale}
        with (
            tempfile.TemporaryDirectory() as folder,
            serve(Path(folder) / "log", env=env) as server,
        ):
            asyncio.run(play(SCENES[name], server, options))
            log = (Path(folder) / "log").read_text()
            assert "Traceback" not in log, log
