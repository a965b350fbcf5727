"""Formats that name their columns themselves."""
