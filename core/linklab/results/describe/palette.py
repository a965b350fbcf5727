"""Cluster colours that stay apart under colour blindness (Okabe and Ito's, then Paul Tol's).

Each cluster has a marker shape too. The lists' lengths share no factor, so 70 clusters differ.
"""

from typing import Any

# A Plotly figure, as plain data.
Figure = dict[str, Any]

COLOURS = [
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9",
    "#999933", "#AA4499", "#888888", "#7F6BD6", "#A6611A",
]  # fmt: skip
SYMBOLS = ["circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "star"]
GLYPHS = "●■▲◆✚▼★"
