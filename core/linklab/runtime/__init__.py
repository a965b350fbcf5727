"""Sharing one server: its memory, and turns at long work."""
