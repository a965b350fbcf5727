"""Finding the table in a grid of cells, among titles, totals and notes."""
