"""The parts of the Gallery page, other than the board."""
