"""Learning a distance from pairs and from preferences between columns."""
