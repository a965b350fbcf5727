"""A clean table, and ways to spoil and to read it."""

import io

import openpyxl

from linklab.data.dataset import Dataset
from linklab.data.schema import Schema
from linklab.files.tables import parse_table

CLEAN = """id,income,share,city,joined
007,1234.5,0.25,Köln,2024-01-13
008,-980,0.5,Köln,2024-02-01
009,,0.125,Nîmes,2023-12-31
010,15000.75,1,Köln,2024-03-05
011,20,0,Nîmes,2024-03-06
012,3,0.75,Nîmes,2024-03-07
"""


def read(content, name="t.csv", *, schema=None, **options):
    content = content.encode() if isinstance(content, str) else content
    return Dataset.of(parse_table(content, name, **options), Schema(**schema or {}))


def changed(text, *pairs):
    for old, new in pairs:
        assert old in text
        text = text.replace(old, new)
    return text


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(output := io.BytesIO())
    return output.getvalue()


HOSTILE = "id,=cmd(),<b>x</b>,kind\n" + "".join(
    f"{start}A{i}(),{i % 5},-{i * i},<script>{i % 2}\n" for i, start in enumerate("=+-@" * 3)
)
