"""Invented files that were once read otherwise. The samples named v3-worded were made from them."""

import io

import openpyxl

N = 30
LEAD = ["<0.5", "0.7", "0.9", "6.1", "6.4", "7.0"]
WORDED = "id,lead,height,price,x\n" + "".join(
    f"s{i},{LEAD[i % 6]},{60 + i} cm,{99 if i % 7 == 0 else 9 + i},{i % 6 // 3 * 5 + i / 20}\n"
    for i in range(N)
)
DEEP = [
    ["", "sales", "", "", "", ""],
    ["", "in person", "by letter", "online", "", ""],
    ["", "", "", "all", "of which", ""],
    ["", "", "", "", "phone", "desk"],
]
DEEP_NAMES = ["in person", "by letter", "online: all"]
DEEP_NAMES += ["online: of which: phone", "online: of which: desk"]
BRANCHES = [[f"b{i}", *(i % 2 * 20 + i * j % 7 + 0.5 for j in range(1, 6))] for i in range(N)]


def deep_workbook():
    book = openpyxl.Workbook()
    for row in DEEP + BRANCHES:
        book.active.append([None if cell == "" else cell for cell in row])
    for cells in "A1:A4", "B1:F1", "B2:B4", "C2:C4", "D2:F2", "D3:D4", "E3:F3":
        book.active.merge_cells(cells)
    book.save(output := io.BytesIO())
    return output.getvalue()
