"""The plot or gallery in which rows are clicked, and the scores beside it."""
