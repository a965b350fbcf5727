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
# None of these, whose style is −1.
NONE = {"colour": "#b0b0b0", "symbol": "x", "glyph": "✕"}


def colour_of(style: int) -> str:
    return NONE["colour"] if style < 0 else COLOURS[style % len(COLOURS)]


def symbol_of(style: int) -> str:
    return NONE["symbol"] if style < 0 else SYMBOLS[style % len(SYMBOLS)]


def glyph_of(style: int) -> str:
    return NONE["glyph"] if style < 0 else GLYPHS[style % len(GLYPHS)]
