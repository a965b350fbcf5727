"""Writing a new workbook, or adding columns to the user's own."""
