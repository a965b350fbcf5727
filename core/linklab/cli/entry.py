"""Running a command, and wording whatever goes wrong."""

import logging
import os
import sys
import warnings
from collections.abc import Sequence

from linklab.cli.arguments import build_parser
from linklab.cli.flags import as_flags, flag
from linklab.cli.server import open_app
from linklab.errors import InputError, OptionError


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
        message = f"{flag(error.option)} {error.reason}"
    except InputError as error:
        message = error.problem
        if error.remedies:
            message += f" Add {' or '.join(map(as_flags, error.remedies))}."
    except OSError as error:
        message = f"{error.filename or getattr(arguments, 'out', None) or 'The output'}: {error.strerror}."
    except Exception:
        logging.getLogger("linklab").exception("The command failed")
        message = "This is a fault in LinkLab, not in your input. The details are above."
    print("linklab:", *message.split(), file=sys.stderr)
    return 1
