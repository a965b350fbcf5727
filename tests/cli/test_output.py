"""What `--out` writes, and what it leaves alone."""

import os
import stat
from pathlib import Path

import pytest
import xlwt
from PIL import Image

from tests.support.tables import CLEAN
from tests.support.workbooks import opened, shop_workbook, with_part, zipped

from linklab.cli import main
from linklab.cli.output import check_not_an_input, write
from linklab.errors import InputError

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and modes")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("t.csv").write_text(CLEAN, encoding="utf-8")
    Path("pairs.csv").write_text("a,b,kind\n007,010,must\n")
    Path("groups.csv").write_text("row,group\n007,A\n")
    Path("likes.csv").write_text("more,less,margin\nincome,share,much\n")
    Path("shop.xlsx").write_bytes(shop_workbook())
    Path("pics/cats").mkdir(parents=True)
    for shade in range(3):
        Image.new("L", (8, 8), 100 * shade).save(f"pics/cats/{shade}.png")
    Path("pics.zip").write_bytes(zipped({p.name: p.read_bytes() for p in Path().rglob("*.png")}))


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def run(command):
    return main([*command.split(), "--k", "2", "--method", "cop"])


@pytest.mark.parametrize(
    "command",
    [
        "cluster t.csv --out t.csv",
        "cluster t.csv --out pics/../t.csv",
        "cluster t.csv --out absent/../t.csv",
        "cluster pics.zip --out pics.zip",
        "cluster pics --out pics/cats/1.png",
        "cluster shop.xlsx --out shop.xlsx --keep-workbook",
        "cluster t.csv --pairs pairs.csv --out pairs.csv",
        "cluster t.csv --groups groups.csv --out groups.csv",
        "cluster t.csv --preferences likes.csv --out likes.csv",
        "score t.csv --pairs pairs.csv --out pairs.csv",
    ],
)
def test_an_input_is_never_the_output(command, capsys):
    before = files()
    assert run(command) == 1
    assert "would destroy the input" in capsys.readouterr().err
    assert files() == before


@posix_only
@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_nor_by_a_link(link):
    link(Path("other"), "t.csv")
    for output, given in ("other", "t.csv"), ("t.csv", "other"):
        with pytest.raises(InputError, match="would destroy"):
            check_not_an_input(output, [None, "iris", given])


def test_a_result_may_be_kept_beside_the_pictures():
    Path("pics/clusters.csv").write_text("earlier")
    assert run("cluster pics --out pics/clusters.csv") == 0
    assert Path("pics/clusters.csv").read_text().startswith("path,cluster\n")


@posix_only
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_an_overwritten_file_keeps_its_permissions(mode):
    Path("t.csv").chmod(mode)
    write([b"a", b"b"], "t.csv")
    assert (Path("t.csv").read_text(), stat.S_IMODE(Path("t.csv").stat().st_mode)) == ("ab", mode)


def test_blocks_appear_whole_or_not_at_all():
    def blocks():
        yield b"the first"
        yield Path("absent.csv").read_bytes()

    before = files()
    with pytest.raises(FileNotFoundError):
        write(blocks(), "t.csv")
    with pytest.raises(InputError, match="cannot be written: No such file"):
        write(b"", "absent/t.csv")
    assert files() == before


def test_the_workbook_is_kept_only_when_asked():
    assert run("cluster shop.xlsx --out one.xlsx") == 0
    assert run("cluster shop.xlsx --out all.xlsx --keep-workbook") == 0
    one, whole = (opened(Path(name).read_bytes()) for name in ("one.xlsx", "all.xlsx"))
    assert (one.sheetnames, whole.sheetnames) == (["clusters"], ["Read me", "Customers", "Sums"])
    beside = [cell.value for (cell,) in whole["Customers"]["M3:M15"]]
    assert beside == [cell.value for cell in one.active["L"]]
    assert set(beside) == {"cluster", 1, 2}


def test_an_old_workbook_gets_a_new_one_and_a_note(capsys):
    book = xlwt.Workbook()
    sheet = book.add_sheet("a")
    for row, cells in enumerate([["x", "y"], [1.5, 2], [3.5, 9], [4.5, 7]]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save("old.xls")
    assert run("cluster old.xls --out new.xlsx --keep-workbook") == 0
    assert "note: Columns can be added only to an .xlsx" in capsys.readouterr().err
    assert opened(Path("new.xlsx").read_bytes())["clusters"]["A2"].value == 1.5


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("cluster shop.xlsx", "Add --out FILE.xlsx"),
        ("cluster shop.xlsx --out new.csv", "Add --out FILE.xlsx"),
        ("cluster t.csv --out new.xlsx", "t.csv is none"),
        ("cluster macros.xlsm --out new.xlsx", "End the name with .xlsm"),
    ],
)
def test_keeping_what_cannot_be_kept_is_refused(command, message, capsys):
    def with_macros(types):
        return types.replace(b"spreadsheetml.sheet.main", b"sheet.macroEnabled.main")

    Path("macros.xlsm").write_bytes(with_part(shop_workbook(), "[Content_Types].xml", with_macros))
    before = files()
    assert run(f"{command} --keep-workbook") == 1
    assert message in capsys.readouterr().err
    assert files() == before


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_named_with_the_file(capsys):
    assert run("cluster t.csv --out /dev/full") == 1
    message = capsys.readouterr().err
    assert "/dev/full" in message
    assert "No space left" in message
    assert "None" not in message
