"""A visitor without Chromium, for flows in which Python decides all that is tested.

She says to a real server what Streamlit's front end and assets/web would, and reads the elements
that come back. That costs a tenth of drawing them. Layout, focus and escaping need `driver.App`.
"""

import json
import re
import time
from base64 import b64decode
from contextlib import ExitStack
from html import unescape
from pathlib import Path

import numpy as np
import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Common_pb2 import FileUploaderState
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

from tests.browser.driver import FOLDED, METHOD_TITLES, PATIENCE

WORDS = {"markdown": ["body"], "heading": ["body"], "toast": ["body"], "alert": ["title", "body"]}


def as_read(markdown):
    """Without escapes, emphasis and the joiners that keep text from becoming a link."""
    return re.sub(r"\\(.)|[*\u2060]", lambda found: found[1] or "", markdown)


def without_tags(html):
    return unescape(re.sub(r"<style>.*?</style>|<[^>]*>", "", html, flags=re.DOTALL))


def _first_shown(menu):
    if menu.set_value:
        return menu.raw_value if menu.HasField("raw_value") else None
    return menu.options[menu.default] if menu.HasField("default") and menu.options else None


class Visitor:
    def __init__(self, url):
        self.url, self.errors, self._lines = url, [], ExitStack()
        self.http = requests.Session()
        self.http.trust_env = False  # no proxy
        self.http.get(f"{url}/_stcore/health")
        self.stored, self.last, self.unfolded = {}, None, set()

    def open(self, address="", *, previous=None):
        """A new session, with the work that her browser has stored. `address` may be a whole link."""
        self.close()
        stream = f"{self.url.replace('http', 'ws', 1)}/_stcore/stream"
        line = connect(stream, max_size=None, proxy=None, ping_interval=None)
        self.socket = self._lines.enter_context(line)
        self.page, _, self.query = address.removeprefix(f"{self.url}/").partition("?")
        self.values, self.deltas, self.n_events = {}, {}, 0
        self._run()
        self._tell("store.js", number=1, stored=self.stored, last=self.last, previous=previous)
        return self

    def reload(self):
        self.open(self.page, previous=self._component("store.js")[1]["session"])

    def close(self):
        self._lines.close()

    def visit(self, title):
        self.page = next(each.url_pathname for each in self.pages if each.page_name == title)
        self._run()

    def tab(self, title):
        path = next(path for path, block in self._blocks("tab") if title in block.label)
        bar = self.deltas[path[:-1]].add_block.tab_container
        self._set(bar, string_value=self.deltas[path].add_block.tab.label)

    def tabs(self):
        """The titles in the first bar."""
        bar, _ = next(self._blocks("tab_container"))
        return [block.label for path, block in self._blocks("tab") if path[:-1] == bar]

    def unfold(self, title):
        fold = next(each for _, each in self._blocks("expandable") if title in each.label)
        self.unfolded.add(fold.label)
        if fold.id:  # it is computed only while it is open
            self._set(fold, bool_value=True)

    def press(self, label):
        button = self.find("button", label)
        assert not button.disabled
        self._run(WidgetState(id=button.id, trigger_value=True))

    def choose(self, label, option):
        """In a menu, a list of radio buttons or a row of segments."""
        if label in FOLDED:
            self.unfold("Method and settings")
        menu = self.find("selectbox radio button_group multiselect", label)
        option = METHOD_TITLES.get(option, option) if label == "Method" else option
        options = (getattr(each, "content", each) for each in menu.options)
        chosen = next(each for each in options if option in each)
        if hasattr(menu, "raw_values"):
            self._set(menu, string_array_value={"data": [chosen]})
        else:
            self._set(menu, string_value=chosen)

    def experiment(self, title):
        self.choose("Experiment", title)

    def fill(self, label, value):
        field = self.find("text_input text_area number_input", label)
        self._set(field, **{"string_value" if isinstance(value, str) else "double_value": value})

    def value(self, label):
        """What a menu or a field for a number shows."""
        widget = self.find("selectbox number_input", label)
        if state := self.values.get(widget.id):
            return getattr(state, state.WhichOneof("value"))
        return widget.value if widget.set_value else widget.default

    def upload(self, path, label="A table"):
        uploader, name = self.find("file_uploader", label), Path(path).name
        asked = {"session_id": self.session, "file_names": [name]}
        [urls] = self._ask("file_urls_response", file_urls_request=asked).file_urls
        self.http.put(
            self.url + urls.upload_url,
            files={"file": (name, Path(path).read_bytes())},
            headers={"X-Xsrftoken": self.http.cookies["_streamlit_xsrf"]},
        ).raise_for_status()
        state = FileUploaderState()
        state.uploaded_file_info.add(name=name, file_id=urls.file_id, file_urls=urls)
        self._set(uploader, file_uploader_state_value=state)

    def download(self, label):
        button = self.find("download_button", label)
        assert not button.disabled
        if not (path := button.url):  # the file is made only now
            asked = {
                "session_id": self.session,
                "deferred_file": {"file_id": button.deferred_file_id},
            }
            answer = self._ask("backend_operation_response", backend_operation_request=asked)
            assert not answer.error_msg
            path = answer.deferred_file.url
        (response := self.http.get(self.url + path)).raise_for_status()
        return response.content

    def type_pair(self, a, b, kind="same"):
        self.n_events += 1
        event = {"type": "type", "data": self.board["data"], "number": self.n_events}
        event |= {"rows": [str(a), str(b)], "kind": "must" if kind == "same" else "cannot"}
        self._tell("in_app.js", client="test", events=[event])

    @property
    def board(self):
        return self._component("in_app.js")[1]

    def pairs(self):
        return [tuple(entry["pair"]) for entry in self.board["pairs"]]

    def clusters(self):
        return {each["name"]: each["size"] for each in self.board["clusters"]}

    def card(self, name):
        """The text of one of the board's score cards."""
        cards = "".join(self.board["scores"].values())
        return without_tags(re.search(f'data-card="{name}">(.*?)</section>', cards, re.DOTALL)[1])

    def traces(self):
        """Of all charts, with their arrays unpacked."""

        def unpacked(part):
            return (
                np.frombuffer(b64decode(part["bdata"]), part["dtype"]) if "bdata" in part else part
            )

        charts = (
            json.loads(each.spec, object_hook=unpacked) for each in self.elements("plotly_chart")
        )
        return [trace for chart in charts for trace in chart["data"]]

    def elements(self, kinds, within=None):
        """Those that are not folded away. `within` is a kind of block, such as "tab"."""
        inside = [path for path, _ in self._blocks(within)] if within else [()]
        folds = self._blocks("expandable")
        closed = [
            path for path, fold in folds if not (fold.expanded or fold.label in self.unfolded)
        ]
        return [
            getattr(delta.new_element, kind)
            for path, delta in sorted(self.deltas.items())
            if (kind := delta.new_element.WhichOneof("type")) in kinds.split()
            and any(path[: len(each)] == each for each in inside)
            and not any(path[: len(each)] == each for each in closed)
        ]

    def find(self, kinds, label):
        """The widget with this label, or else the first whose label holds it."""
        found = [each for each in self.elements(kinds) if label in as_read(each.label)]
        assert found, f"no {label!r} among {[each.label for each in self.elements(kinds)]}"
        return min(found, key=lambda each: as_read(each.label) != label)

    def texts(self, words, within=None):
        every = [
            as_read(" ".join(getattr(element, field) for field in fields))
            for kind, fields in WORDS.items()
            for element in self.elements(kind, within)
        ]
        for html in (element.body for element in self.elements("html", within)):
            every += map(without_tags, html.split("</tr>"))
        return [text for text in every if words in text]

    def sees(self, words, within=None):
        """The one text that holds these words, once the runs under way have ended."""
        self.wait_for_runs(or_until=lambda: self.texts(words, within))
        found = self.texts(words, within)
        assert len(found) == 1, f"{words!r} is not once among {self.texts('')}"
        return found[0]

    def wait_for_runs(self, or_until=lambda: False):
        """It asks again, as the timer of a progress bar would."""
        deadline = time.monotonic() + PATIENCE / 1000
        while self.elements("progress") and not or_until():
            assert time.monotonic() < deadline, "the run did not end"
            time.sleep(0.2)
            self._run()

    def _blocks(self, kind):
        for path, delta in sorted(self.deltas.items()):
            if delta.add_block.WhichOneof("type") == kind:
                yield path, getattr(delta.add_block, kind)

    def _component(self, module):
        for element in self.elements("bidi_component"):
            if (data := json.loads(element.json))["module"].endswith(f"/{module}"):
                return element, data["sent"]
        raise LookupError(f"the page has no {module}")

    def _tell(self, module, **message):
        message["session"] = self._component("store.js")[1]["session"]
        element, _ = self._component(module)
        self.values[element.id] = WidgetState(
            id=element.id, json_value=json.dumps({"message": message})
        )
        self._run()

    def _set(self, widget, **value):
        assert not getattr(widget, "disabled", False)
        self.values[widget.id] = WidgetState(id=widget.id, **value)
        if not (getattr(widget, "form_id", "") or getattr(widget, "ignore_rerun", False)):
            self._run()

    def _receive(self):
        return ForwardMsg.FromString(self.socket.recv(PATIENCE / 1000))

    def _ask(self, answer, **request):
        self.socket.send(BackMsg(**request).SerializeToString())
        while not (message := self._receive()).HasField(answer):
            pass
        return getattr(message, answer)

    def _run(self, *triggers):
        request = BackMsg()
        request.rerun_script.page_name, request.rerun_script.query_string = self.page, self.query
        request.rerun_script.context_info.url = f"{self.url}/{self.page}"
        request.rerun_script.widget_states.widgets.extend([*self.values.values(), *triggers])
        self.socket.send(request.SerializeToString())
        toasts = []
        while True:
            message = self._receive()
            if message.HasField("new_session"):
                self.session = message.new_session.initialize.session_id or self.session
                self.deltas = {}
            elif message.HasField("page_info_changed"):
                self.query = message.page_info_changed.query_string
            elif message.HasField("navigation"):
                self.pages, here = message.navigation.app_pages, message.navigation.page_script_hash
                self.page = next(p.url_pathname for p in self.pages if p.page_script_hash == here)
            elif message.delta.new_element.HasField("toast"):  # it outlasts the run that sent it
                toasts.append(message.delta)
            elif message.delta.WhichOneof("type") in ("new_element", "add_block"):
                self.deltas[tuple(message.metadata.delta_path)] = message.delta
            elif (
                message.HasField("script_finished")
                and message.script_finished != message.FINISHED_EARLY_FOR_RERUN
            ):
                break
        self.deltas |= {(-1, index): delta for index, delta in enumerate(toasts)}
        self._take_in()

    def _take_in(self):
        """Keep what the front end would: the stored work, and the values of the widgets still there."""
        parts = [delta.new_element for delta in self.deltas.values()]
        widgets = [getattr(each, kind) for each in parts if (kind := each.WhichOneof("type"))]
        widgets += [
            block for kind in ("tab_container", "expandable") for _, block in self._blocks(kind)
        ]
        kept = {
            getattr(each, "id", "") for each in widgets if not getattr(each, "set_value", False)
        }
        self.values = {key: value for key, value in self.values.items() if key in kept}
        for menu in (each.selectbox for each in parts if each.HasField("selectbox")):
            # A callback may read a menu that she has not touched.
            if menu.id not in self.values and (shown := _first_shown(menu)) is not None:
                self.values[menu.id] = WidgetState(id=menu.id, string_value=shown)
        self.errors += [
            each
            for each in parts
            if each.HasField("exception") or "could not show" in each.alert.title
        ]
        store = self._component("store.js")[1]
        self.stored |= {key: text for key, text in store["work"].items() if text}
        if store["answered"]:
            self.last = store["current"]
