"""The parts of the Columns page."""
