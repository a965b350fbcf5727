"""A part of the board that fails says so, and the others go on. Its other end is assets/web/failures.js."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar

from linklab.board.updates import LargePart, StandIn
from linklab.errors import InputError

Value = TypeVar("Value")
Other = TypeVar("Other")

OUR_FAULT = "That is LinkLab's fault, and the details are in its log."


def reason_for(error: Exception, what: str) -> str:
    """In words for her. What she cannot mend is logged."""
    if isinstance(error, InputError):
        return error.problem
    logging.getLogger(__name__).error("%s failed", what, exc_info=error)
    return OUR_FAULT


class Failures(dict[str, str]):
    """Why each part of one update failed, by its title."""

    def attempt(self, title: str, make: Callable[[], Value]) -> Value | None:
        return self.either(title, make, lambda: None)

    def either(
        self, title: str, make: Callable[[], Value], stand_in: Callable[[], Other]
    ) -> Value | Other:
        """For a part that others lean on, or whose controls are her way out of the failure."""
        try:
            return make()
        except Exception as error:
            self[title] = reason_for(error, title)
            return stand_in()

    def large(self, title: str, part: LargePart, stand_in: Callable[[], Any]) -> LargePart:
        inputs, make = part
        return inputs, lambda: self.either(title, make, lambda: StandIn(stand_in()))
