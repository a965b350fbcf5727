"""Running a command, and wording whatever goes wrong."""

import logging
import os
import re
import shlex
import sys
import warnings
from collections.abc import Sequence

from linklab.cli.arguments import build_parser
from linklab.cli.server import open_app
from linklab.errors import InputError, OptionError, Remedy


def main(argv: Sequence[str] | None = None) -> int:
    arguments = build_parser().parse_args(argv)
    if arguments.command is None:
        return open_app(arguments.host, arguments.port, arguments.no_browser)
    from linklab.cli import commands  # only now: opening the app needs none of it

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # what matters comes as a note
            getattr(commands, arguments.command)(arguments)
        return 0
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except KeyboardInterrupt:
        message = "Cancelled. Nothing was written."
    except OptionError as error:
        message = f"{_flag(error.option)} {error.reason}"
    except InputError as error:
        message = error.problem
        if error.remedies:
            message += f" Add {' or '.join(map(_as_flags, error.remedies))}."
    except OSError as error:
        message = f"{error.filename or getattr(arguments, 'out', None) or 'The output'}: {error.strerror}."
    except Exception:
        logging.getLogger("linklab").exception("The command failed")
        message = "This is a fault in LinkLab, not in your input. The details are above."
    print("linklab:", *message.split(), file=sys.stderr)
    return 1


def quoted(word: str) -> str:
    """For this system's shell. Windows' cmd knows only double quotes, which PowerShell takes too."""
    if sys.platform != "win32":
        return shlex.quote(word)
    if re.fullmatch(r"[\w.:/=-]+", word):
        return word
    # A backslash counts only before a quote, be that the closing one.
    escaped = re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""')
    return f'"{escaped}"'


def _flag(option: str) -> str:
    return "--order" if option == "orders" else f"--{option.replace('_', '-')}"


def _as_flags(remedy: Remedy) -> str:
    flags = []
    for name, value in remedy.options.items():
        if name == "roles":
            flags += [f"--role {quoted(f'{column}={role}')}" for column, role in value.items()]
        else:
            flags.append(f"{_flag(name)} {quoted(str(value))}")
    return " ".join(flags)
