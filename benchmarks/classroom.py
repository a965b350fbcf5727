"""A class of 30 and a stream of 500 visitors, through the app's websocket on loopback.

python benchmarks/classroom.py [seconds]
"""

import asyncio
import json
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

import numpy as np
import psutil
from common import print_table
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

import linklab

sys.path.insert(0, str(Path(__file__).parents[1] / "tests/browser"))
from driver import serve

TRUTH = linklab.load_dataset("iris").y


class Visitor:
    """Says to the server what assets/web would."""

    def __init__(self, url: str, page: str = "") -> None:
        self.url, self.page = url.replace("http", "ws") + "/_stcore/stream", page
        self.widgets, self.data, self.pairs, self.errors = {}, {}, [], 0
        self.timer = None

    async def __aenter__(self) -> Self:
        self.socket = await connect(self.url, max_size=None, proxy=None, ping_interval=None)
        await self.rerun()
        await self.tell("store.js", {"stored": {}, "number": 1})
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.socket.close()

    async def rerun(self, widget: str = "", **value: object) -> None:
        request = BackMsg()
        request.rerun_script.page_name = self.page
        if widget:
            identity, request.rerun_script.fragment_id = self.widgets[widget]
            request.rerun_script.widget_states.widgets.add(id=identity, **value)
        await self._send(request)

    async def tick(self) -> None:
        """Rerun the fragment that asked for it, as the browser's timer would."""
        await asyncio.sleep(self.timer.interval)
        request = BackMsg()
        request.rerun_script.page_name = self.page
        request.rerun_script.fragment_id = self.timer.fragment_id
        request.rerun_script.is_auto_rerun = True
        await self._send(request)

    async def _send(self, request: BackMsg) -> None:
        await self.socket.send(request.SerializeToString())
        timer = None
        while True:
            message = ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 60))
            element = message.delta.new_element
            self.errors += (
                element.HasField("exception") or element.alert.format == element.alert.ERROR
            )
            if message.HasField("auto_rerun"):
                timer = message.auto_rerun
            elif element.HasField("bidi_component"):
                data = json.loads(element.bidi_component.json)
                name = data["module"].rsplit("/", 1)[1]
                self.data[name], self.widgets[name] = (
                    data,
                    (element.bidi_component.id, message.delta.fragment_id),
                )
            elif element.HasField("button"):
                self.widgets[element.button.label] = element.button.id, message.delta.fragment_id
            elif (
                message.HasField("script_finished")
                and message.script_finished != message.FINISHED_EARLY_FOR_RERUN
            ):
                if message.script_finished == message.FINISHED_SUCCESSFULLY:  # the whole page
                    self.timer = timer
                return

    async def tell(self, module: str, message: dict) -> None:
        message |= {"session": self.data["store.js"]["session"]}
        await self.rerun(module, json_value=json.dumps({"message": message}))

    async def add_pair(self, a: int, b: int) -> float:
        self.pairs.append([a, b, "must" if TRUTH[a] == TRUTH[b] else "cannot"])
        event = {"type": "add", "data": "iris", "pairs": self.pairs[-1:], "number": len(self.pairs)}
        held = {name: part["tag"] for name, part in self.data["board.js"]["parts"].items()}
        start = time.perf_counter()
        await self.tell("board.js", {"client": "c", "events": [event], "held": held})
        return time.perf_counter() - start


async def student(url: str, seed: int, n_pairs: int, pause: float) -> tuple[list[float], int]:
    """The round trips, and how many errors or wrong lists of pairs there were."""
    rng, times = np.random.default_rng(seed), []
    await asyncio.sleep(rng.random() * pause)
    async with Visitor(url) as visitor:
        for a, b in np.sort(rng.permutation(150).reshape(-1, 2)).tolist()[:n_pairs]:
            times.append(await visitor.add_pair(a, b))
            visitor.errors += [
                entry["pair"] for entry in visitor.data["board.js"]["pairs"]
            ] != visitor.pairs
            await asyncio.sleep(max(pause - times[-1], 0))
    return times, visitor.errors


def megabytes(pid: int) -> int:
    """The server's resident memory, and what the processes that it has started do not share with it."""
    server = psutil.Process(pid)
    total = server.memory_info().rss
    for child in server.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += child.memory_full_info().uss
    return total // 2**20


async def teach(teacher: Visitor, class_over: asyncio.Future) -> None:
    """Keep an experiment at full size running for as long as the class works."""
    while not class_over.done():
        await teacher.rerun("Run", trigger_value=True)
        assert teacher.timer, "the experiment did not start"
        while teacher.timer and not class_over.done():
            await teacher.tick()
    if teacher.timer:
        await teacher.rerun("Cancel", trigger_value=True)


async def peak_megabytes(pid: int, class_over: asyncio.Future) -> int:
    peak = 0
    while not class_over.done():
        peak = max(peak, megabytes(pid))
        await asyncio.sleep(0.5)
    return peak


async def main(server, seconds: int) -> None:
    async with Visitor(server.url, "results"):  # waits for the warm-up
        lone = np.median((await student(server.url, 0, 36, 0.1))[0])
    async with Visitor(server.url, "experiments") as teacher:
        students = asyncio.gather(
            *(student(server.url, seed, seconds // 5, 5) for seed in range(30))
        )
        results, peak, _ = await asyncio.gather(
            students, peak_megabytes(server.pid, students), teach(teacher, students)
        )
    median, slow = np.percentile([taken for times, _ in results for taken in times], [50, 95])
    rows = [
        ("errors, lost or crossed pairs", teacher.errors + sum(errors for _, errors in results)),
        ("a lone visitor's median, beforehand", f"{1000 * lone:.0f} ms"),
        ("median", f"{1000 * median:.0f} ms, {median / lone:.1f}×"),
        ("95th percentile", f"{1000 * slow:.0f} ms, {slow / lone:.1f}×"),
        ("peak memory, with the experiment's process", f"{peak} MB"),
    ]
    print_table([f"30 students and a full experiment, {seconds} s", "measured"], rows)
    memory = []
    for seed in range(1, 501):
        await student(server.url, seed, 1, 0)
        if seed % 100 == 0:
            memory.append(str(megabytes(server.pid)))
    print_table(
        ["then, after passing visitors", "100", "200", "300", "400", "500"], [["MB", *memory]]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, serve(Path(folder) / "log") as process:
        asyncio.run(main(process, int(sys.argv[1]) if len(sys.argv) > 1 else 180))
