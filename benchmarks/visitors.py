"""A visitor without a browser, who says to the app's websocket what assets/web would."""

import asyncio
import json
import time
from contextlib import closing, suppress
from typing import Self

import psutil
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Common_pb2 import FileUploaderState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

from linklab.workspace.storage.stored import for_browser
from linklab.workspace.workspace import Workspace


class Visitor:
    def __init__(self, url: str, page: str = "", work: Workspace | None = None) -> None:
        """`work` is what her browser has stored."""
        self.url, (self.page, _, self.query) = url, page.partition("?")
        self.stored = {work.dataset.key: for_browser(work)} if work else {}
        self.widgets, self.data, self.pairs, self.errors = {}, {}, [], []
        self.timer = None
        self.acknowledged: list[float] = []
        """When each pair was."""

    async def __aenter__(self) -> Self:
        address = self.url.replace("http", "ws") + "/_stcore/stream"
        self.socket = await connect(
            address, max_size=None, proxy=None, ping_interval=None, open_timeout=120
        )
        await self.rerun()
        last = next(iter(self.stored), None)
        await self.tell("store.js", {"stored": self.stored, "last": last, "number": 1})
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.socket.close()

    async def visit(self, page: str) -> None:
        self.page = page
        await self.rerun()

    async def rerun(self, widget: str = "", **value: object) -> None:
        request = BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = self.page, self.query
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

    async def wait_for_runs(self) -> None:
        while self.timer:
            await self.tick()

    async def _receive(self) -> ForwardMsg:
        return ForwardMsg.FromString(await asyncio.wait_for(self.socket.recv(), 300))

    async def _send(self, request: BackMsg) -> None:
        await self.socket.send(request.SerializeToString())
        timer = None
        while True:
            message = await self._receive()
            if message.HasField("auto_rerun"):
                timer = message.auto_rerun
            elif message.new_session.initialize.session_id:
                self.session = message.new_session.initialize.session_id
            elif message.HasField("delta"):
                self._note(message.delta)
            elif (
                message.HasField("script_finished")
                and message.script_finished != message.FINISHED_EARLY_FOR_RERUN
            ):
                if message.script_finished == message.FINISHED_SUCCESSFULLY:  # the whole page
                    self.timer = timer
                return

    def _note(self, delta) -> None:
        element, fragment = delta.new_element, delta.fragment_id
        if element.HasField("exception") or element.alert.format == element.alert.ERROR:
            self.errors.append(element.alert.body or "an exception")
        elif delta.add_block.tab_container.id:
            self.widgets["tabs"] = delta.add_block.tab_container.id, fragment
        elif element.HasField("bidi_component"):
            data = json.loads(element.bidi_component.json)
            name = data["module"].rsplit("/", 1)[1]
            self.data[name], self.widgets[name] = (
                data["sent"],
                (element.bidi_component.id, fragment),
            )
        elif element.HasField("button"):
            self.widgets[element.button.label] = element.button.id, fragment
        elif element.HasField("number_input"):
            self.widgets[element.number_input.label] = element.number_input.id, fragment
        elif element.file_uploader.label.startswith("A table"):
            self.widgets["uploader"] = element.file_uploader.id, fragment
        elif element.radio.label == "Experiment":
            self.widgets["experiment"] = element.radio.id, fragment

    async def tell(self, module: str, message: dict) -> None:
        message |= {"session": self.data["store.js"]["session"]}
        await self.rerun(module, json_value=json.dumps({"message": message}))

    async def upload(self, files: dict[str, bytes]) -> None:
        """On the Data page."""
        request = BackMsg()
        request.file_urls_request.session_id = self.session
        request.file_urls_request.file_names.extend(files)
        await self.socket.send(request.SerializeToString())
        while not (message := await self._receive()).HasField("file_urls_response"):
            pass
        state = FileUploaderState()
        for name, urls in zip(files, message.file_urls_response.file_urls, strict=True):
            await asyncio.to_thread(self._put, urls.upload_url, name, files[name])
            state.uploaded_file_info.add(name=name, file_id=urls.file_id, file_urls=urls)
        await self.rerun("uploader", file_uploader_state_value=state)

    def _put(self, path: str, name: str, content: bytes) -> None:
        with requests.Session() as browser:
            browser.trust_env = False  # no proxy
            browser.get(f"{self.url}/_stcore/health")
            headers = {"X-Xsrftoken": browser.cookies["_streamlit_xsrf"]}
            files = {"file": (name, content)}
            browser.put(self.url + path, files=files, headers=headers).raise_for_status()

    async def add_pair(self, a: int, b: int, kind: str) -> float:
        """Returns the round trip in seconds."""
        self.pairs.append([a, b, kind])
        assert "in_app.js" in self.data, self.errors
        board = self.data["in_app.js"]
        event = {"type": "add", "data": board["data"], "pairs": self.pairs[-1:]}
        cached = {name: part["tag"] for name, part in board["parts"].items()}
        events, start = [event | {"number": len(self.pairs)}], time.perf_counter()
        await self.tell("in_app.js", {"client": "c", "events": events, "cached": cached})
        if [entry["pair"] for entry in self.data["in_app.js"]["pairs"]] != self.pairs:
            self.errors.append("lost or crossed pairs")
        self.acknowledged.append(time.monotonic())
        return time.perf_counter() - start

    async def ask_why(self, row: int) -> None:
        """As the first click of a pair does."""
        if self.data["in_app.js"]["isCrowded"]:  # it then waits longer than she does
            return
        question = {"row": row, "data": self.data["in_app.js"]["data"], "number": time.time()}
        await self.tell("review_line.js", question)

    async def follow_review(self, seconds: float) -> None:
        """At the pace of review.js, until it is done or her next click."""
        review, wait, end = self.data["in_app.js"]["review"], 0.12, time.monotonic() + seconds
        while review and review["status"] in ("working", "busy"):
            longest = 6 if self.data["in_app.js"]["isCrowded"] else 0.625
            delay = max(wait, longest) if review["status"] == "busy" else wait
            if time.monotonic() + delay > end:
                break
            await asyncio.sleep(delay)
            await self.tell("review_line.js", {"tag": review["tag"], "time": time.time()})
            review, wait = self.data["review_line.js"]["review"], min(1.25 * wait, 2.5)


async def watch_room(url: str, room_id: str) -> None:
    """As room_line.js does, until it is cancelled."""
    host, port = url.removeprefix("http://").split(":")
    reader, writer = await asyncio.open_connection(host, int(port))
    with closing(writer):
        while True:
            writer.write(f"GET /rooms/{room_id} HTTP/1.1\r\nHost: {host}\r\n\r\n".encode())
            await reader.read(4096)
            await asyncio.sleep(2)


def megabytes(pid: int) -> int:
    """The server's resident memory, and what the processes that it has started do not share with it."""
    server = psutil.Process(pid)
    total = server.memory_info().rss
    for child in server.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            memory = child.memory_info()
            # Between fork and exec, a child shows all of the server's memory as its own.
            if child.cmdline() != server.cmdline():
                total += memory.rss - getattr(memory, "shared", 0)
    return total // 2**20


async def peak_megabytes(pid: int, work: asyncio.Future) -> int:
    peak = megabytes(pid)
    while not work.done():
        await asyncio.sleep(0.1)
        peak = max(peak, megabytes(pid))
    return peak
