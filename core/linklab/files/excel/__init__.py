"""Excel's and LibreOffice's workbooks."""
