"""Conditions such as `Income > 70000 and Region is North`. They are parsed, and never run as code."""
