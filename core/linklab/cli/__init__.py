"""The `linklab` command, and starting and warming up the server."""

from linklab.cli.entry import main

__all__ = ["main"]
