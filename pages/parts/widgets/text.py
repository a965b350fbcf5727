"""Keeping users' text as text."""

import re

import pandas as pd
import streamlit as st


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
    """A small table whose cells wrap. Streamlit reads them as Markdown."""
    cells = frame.map(lambda cell: plain(str(cell))).set_axis(
        [plain(str(name)) for name in frame], axis=1
    )
    st.table(cells, border="horizontal", hide_index=True, alt=alt)


def file_stem(text: str) -> str:
    return "-".join(re.findall(r"\w+", text.lower()))[:60] or "linklab"
