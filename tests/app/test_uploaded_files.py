from PIL import Image

from pages.parts.session import uploaded_files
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
