"""Pickling objects that other threads are using."""

import pickle
from typing import Any


class SnapshotPickler(pickle.Pickler):
    """A cached property or a table's new vectors can add an entry while an object is being written."""

    def reducer_override(self, item: Any) -> Any:
        if not (type(item).__module__.startswith("linklab.") and hasattr(item, "__dict__")):
            return NotImplemented
        recipe = list(item.__reduce_ex__(pickle.HIGHEST_PROTOCOL))
        if len(recipe) < 3 or type(recipe[2]) is not dict:
            return NotImplemented
        # Copying a dictionary is one step, which no other thread can come between.
        recipe[2] = {k: v.copy() if type(v) is dict else v for k, v in recipe[2].copy().items()}
        return tuple(recipe)
