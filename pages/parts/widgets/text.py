"""Keeping users' text as text."""

import re
from html import escape

import pandas as pd
import streamlit as st

from linklab.errors import InputError

LONGEST_UNWRAPPED = 22


def plain(text: str) -> str:
    """`text` made safe for anything that Streamlit reads as Markdown."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)
    # Links, e-mail addresses and emoji codes are found after escapes are read; a joiner stops that.
    return re.sub(r"(\\[:@](?=\S)|(?<=www)\\\.)", "\u2060\\1\u2060", escaped, flags=re.IGNORECASE)


def bullet_list(lines: list[str] | tuple[str, ...], most: int = 30) -> str:
    if len(lines) > most:
        lines = [*lines[:most], f"… and {len(lines) - most:,} more"]
    return "\n".join(f"- {plain(line)}" for line in lines)


def plain_table(frame: pd.DataFrame, alt: str) -> None:
    """A small table. `st.table` reads cells as Markdown, and no keyboard can scroll it."""
    head = "".join(f'<th scope="col">{escape(str(name))}</th>' for name in frame)
    rows = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in frame.itertuples(index=False))
    st.html(
        f'<div class="ll-plain-table" tabindex="0" role="region" aria-label="{escape(alt)}">'
        f"<table><thead><tr>{head}</tr></thead><tbody>{rows}</tbody></table></div>"
    )


def _cell(value: object) -> str:
    text = str(value)
    style = ' class="ll-long"' if len(text) > LONGEST_UNWRAPPED else ""
    return f"<td{style}>{escape(text)}</td>"


def file_stem(text: str) -> str:
    return "-".join(re.findall(r"\w+", text.lower()))[:60] or "linklab"


def with_way_out(error: InputError) -> str:
    """For a place that has no room for the remedies' buttons."""
    ways = [label[0].lower() + label[1:] for label, _ in error.remedies]
    return f"{error.problem} First {', or '.join(ways)}." if ways else error.problem
