"""Data sets, and turning their columns into features."""
