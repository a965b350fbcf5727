"""A file that was uploaded, and how it is to be read."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any

from linklab.errors import InputError
from linklab.files.pictures.batches import Batch, batch_title
from linklab.files.pictures.names import is_archive, is_picture
from linklab.limits import limit


@dataclass(eq=False)
class Upload:
    name: str
    content: bytes
    options: dict[str, Any] = field(default_factory=dict)
    problem: InputError | None = None
    key: str | None = None
    """Of the data that it became, or that stayed open when it was refused."""
    pictures: Batch = ()
    """Pictures or archives of them, in place of `content`."""
    last_used: float = 0.0
    """For the budget, which thus takes an opened file's bytes before anyone's results."""

    @classmethod
    def of(cls, batch: Batch) -> "Upload":
        name, content = batch[0]
        if len(batch) > 1 or is_picture(name) or is_archive(name):
            return cls(batch_title(batch), b"", pictures=batch)
        return cls(PurePosixPath(name).name, content)

    def spare_bytes(self) -> int:
        """Once the file is open, they serve only to read it in another way."""
        return 0 if self.problem or self.key is None else len(self.content)

    def clear(self) -> None:
        self.content = b""


def most_megabytes() -> int:
    return max(1, limit("bytes in a file") // 1_000_000)
