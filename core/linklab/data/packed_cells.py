"""A table's cells, compressed while a full server has no use for them. Text takes about a seventh."""

import io
import time
from typing import TYPE_CHECKING, Any

import pandas as pd

# In a wider table, Parquet's cost for each column would make a click slow.
MOST_COLUMNS = 200


class PackedCells:
    """For the budget to watch. Reading `frame` brings the cells back."""

    @property
    def last_used(self) -> float:
        return float(vars(self).setdefault("unpacked", time.monotonic()))

    def spare_bytes(self) -> int:
        frame = vars(self).get("frame")
        if frame is None or frame.shape[1] > MOST_COLUMNS:
            return 0
        if "size" not in vars(self):
            vars(self)["size"] = int(frame.memory_usage().sum())
        return int(vars(self)["size"])

    @property
    def is_lean(self) -> bool:
        return not self.spare_bytes()

    def shrink(self) -> None:
        self.clear()

    def clear(self) -> None:
        own = vars(self)
        if "packed" not in own:
            own["packed"] = own["frame"].to_parquet(compression="zstd")
        own.pop("frame", None)

    def _unpacked(self, name: str) -> Any:
        own = vars(self)
        if name != "frame" or "packed" not in own:
            raise AttributeError(f"{type(self).__name__} has no attribute {name!r}.")
        own["frame"] = frame = pd.read_parquet(io.BytesIO(own["packed"]), use_threads=False)
        own["unpacked"] = time.monotonic()
        return frame

    if not TYPE_CHECKING:  # or every misspelt attribute would pass
        __getattr__ = _unpacked
