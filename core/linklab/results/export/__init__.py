"""The result as files."""
