"""Why one row is in its cluster."""
