"""What the text in a cell means: a number, a date, a gap, an answer on a scale."""
