"""Keeping users' text as text."""

import re


def plain(text: str) -> str:
    """`text` made safe for anything that Streamlit reads as Markdown."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)
    # Links, e-mail addresses and emoji codes are found after escapes are read; a joiner stops that.
    return re.sub(r"(\\[:@](?=\S)|(?<=www)\\\.)", "\u2060\\1\u2060", escaped, flags=re.IGNORECASE)


def bullet_list(lines: list[str] | tuple[str, ...], most: int = 30) -> str:
    if len(lines) > most:
        lines = [*lines[:most], f"… and {len(lines) - most:,} more"]
    return "\n".join(f"- {plain(line)}" for line in lines)
