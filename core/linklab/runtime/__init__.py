"""Running long work without holding up the server."""
