from tests.support.workbooks import opened, shop_workbook


def export_tab(visitor, upload):
    visitor.visit("Data")
    visitor.upload(upload)
    visitor.visit("Results")
    visitor.tab("Export")


def test_the_export_is_the_workbook_whenever_that_is_at_hand(visitor, tmp_path):
    (shop := tmp_path / "shop.xlsx").write_bytes(shop_workbook())
    export_tab(visitor, shop)
    assert visitor.sees("your own workbook")
    assert opened(visitor.download("Excel"))["Customers"]["M3"].value == "cluster"

    (saved := tmp_path / "shop.linklab").write_bytes(visitor.download("Save the workspace"))
    export_tab(visitor, saved)
    assert visitor.sees("original workbook is not at hand")
    assert opened(visitor.download("Excel"))["clusters"]["D2"].number_format == "0.0%"

    export_tab(visitor, shop)
    assert opened(visitor.download("Excel")).sheetnames == ["Read me", "Customers", "Sums"]


def test_there_is_no_excel_button_for_what_excel_cannot_hold(visitor, tmp_path):
    rows = "".join(f"{i}.5,{i % 3},note {i}\n" for i in range(9))
    (long := tmp_path / "long.csv").write_text(f"x,y,remark\n{rows}1.5,2,{'a' * 40_000}\n")
    export_tab(visitor, long)
    assert visitor.find("download_button", "Excel").disabled
    assert visitor.sees("Line 11, column “remark”, has more than")
