"""Lessons, assignments, marking, and the work of several people together."""
