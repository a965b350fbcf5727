import asyncio
from concurrent.futures import ThreadPoolExecutor

from PIL import Image
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser

from pages.parts.session import uploaded_files
from pages.parts.session.presence import keep_uploads_in_memory
from pages.parts.session.visitor import Visitor
from tests.support.pictures import encoded, table_of

from linklab.data.dataset import Dataset
from linklab.data.schema import Schema
from linklab.workspace.workspace import Workspace


def test_the_oldest_set_lets_go_of_its_files_when_they_pass_the_limit(monkeypatch):
    monkeypatch.setenv("LINKLAB_LIMIT_SCALE", "0.1")
    monkeypatch.setattr(uploaded_files.st, "session_state", {})
    visitor, tables = Visitor(), []
    for shade in 1, 2, 3:
        files = {f"{i}.png": encoded(Image.new("L", (4, 4), i * shade)) for i in range(3)}
        tables.append(table_of(files))
        visitor.switch_to(Workspace(Dataset.of(tables[-1], Schema())))
        uploaded_files.make_room(visitor, 40_000_000)
    assert [len(table.originals) for table in tables] == [0, 3, 3]


def test_a_large_upload_is_not_written_to_disk(monkeypatch):
    async def received():
        head = b'--b\r\nContent-Disposition: form-data; name="file"; filename="t.csv"\r\n\r\n'
        yield head + bytes(3_000_000) + b"\r\n--b--\r\n"

    def upload():
        parser = MultiPartParser(
            Headers({"content-type": "multipart/form-data; boundary=b"}), received()
        )
        with ThreadPoolExecutor() as pool:  # Playwright may have a loop running in this thread
            return pool.submit(asyncio.run, parser.parse()).result()["file"].file

    monkeypatch.setattr(MultiPartParser, "spool_max_size", MultiPartParser.spool_max_size)
    with upload() as usual:
        assert usual.name is not None
    keep_uploads_in_memory()
    with upload() as ours:
        assert ours.name is None
