"""How long work tells its caller how far it has come."""

from collections.abc import Callable

# It is called with the share that is done, from 0 to 1.
Progress = Callable[[float], object]
