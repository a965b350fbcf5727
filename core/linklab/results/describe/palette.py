"""Cluster colours that stay apart under colour blindness (Okabe and Ito's, then Paul Tol's).

Each cluster has a marker shape too. The lists' lengths share no factor, so 70 clusters differ.
"""

from collections.abc import Iterable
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


def colours_for(styles: Iterable[int]) -> dict[int, str]:
    """By style. A cluster gives up its own colour only if an earlier one has it and another is free."""
    every = sorted({int(style) for style in styles if style >= 0})
    colours = {style: COLOURS[style % len(COLOURS)] for style in every}
    free, taken = [each for each in COLOURS if each not in colours.values()], set()
    for style in every:
        if colours[style] in taken and free:
            colours[style] = free.pop(0)
        taken.add(colours[style])
    return colours | {-1: NONE["colour"]}


def symbol_of(style: int) -> str:
    return NONE["symbol"] if style < 0 else SYMBOLS[style % len(SYMBOLS)]


def glyph_of(style: int) -> str:
    return NONE["glyph"] if style < 0 else GLYPHS[style % len(GLYPHS)]
