"""Options as the flags that a user would type."""

import re
import shlex
import sys

from linklab.errors import Remedy


def quoted(word: str) -> str:
    """For this system's shell. Windows' cmd knows only double quotes, which PowerShell takes too."""
    if sys.platform != "win32":
        return shlex.quote(word)
    if re.fullmatch(r"[\w.:/=-]+", word):
        return word
    # A backslash counts only before a quote, be that the closing one.
    escaped = re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""')
    return f'"{escaped}"'


def flag(option: str) -> str:
    return "--order" if option == "orders" else f"--{option.replace('_', '-')}"


def as_flags(remedy: Remedy) -> str:
    flags = []
    for name, value in remedy.options.items():
        if name == "roles":
            flags += [f"--role {quoted(f'{column}={role}')}" for column, role in value.items()]
        elif isinstance(value, list):
            flags += [f"{flag(name)} {quoted(str(each))}" for each in value]
        else:
            flags.append(f"{flag(name)} {quoted(str(value))}")
    return " ".join(flags)
