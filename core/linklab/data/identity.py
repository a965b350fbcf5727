"""Whether a row of another file is the same row. A running number or a file's name does not say so."""

import hashlib
import re
from collections.abc import Sequence

import numpy as np

from linklab.data.cells.values import matches
from linklab.data.pictures.features import Pixels
from linklab.data.table import Table, cell_as_text

# A picture is known again by this many cells a side, each colour within so much of 255.
SIDE = 5
TOLERANCE = 6
_FILE_NAME = (
    r"(?i).+\.(jpe?g|png|hei[cf]|avif|tiff?|gif|bmp|webp|txt|md|pdf|docx?|wav|mp[34]|mov|csv)"
)


def needs_proof(table: Table, column: str) -> bool:
    """Whether these IDs may well be given to other rows in another file."""
    ids = table.text(column)
    if table.pictures is not None or matches(ids, _FILE_NAME).mean() > 0.9:
        return True
    if not matches(ids, r"0|[1-9]\d{0,11}").all():
        return False
    numbers = ids.astype("int64").to_numpy()
    # A count from the start, perhaps shuffled or with rows filtered out, or an index that has no name.
    is_count = np.ptp(numbers) < 1.2 * len(numbers) or (np.diff(numbers) > 0).all()
    is_index = re.fullmatch(r"(?i)column 1|unnamed: 0|index|row ?names?", column)
    return bool(is_index or (is_count and numbers.min() <= max(1, numbers.max() / 10)))


def proofs_of(table: Table, columns: Sequence[str], rows: Sequence[int]) -> list[str]:
    """For each row, a short text that stands for its pixels, or for its cells in those columns."""
    if table.pictures is not None:
        return [_thumbnail(table.pictures[row]) for row in rows]
    cells = table.frame[sorted(columns)].iloc[list(rows)].to_numpy(object)
    joined = ("\0".join(map(cell_as_text, row)) for row in cells)
    return [
        hashlib.blake2b(each.encode(errors="replace"), digest_size=4).hexdigest() for each in joined
    ]


def agree(proof: str, other: str) -> bool:
    if len(proof) != 6 * SIDE**2 or len(other) != len(proof):
        return proof == other
    return (
        max(abs(a - b) for a, b in zip(bytes.fromhex(proof), bytes.fromhex(other), strict=True))
        <= TOLERANCE
    )


def _thumbnail(pixels: Pixels) -> str:
    """It is nearly the same whatever size the working copy has."""
    from PIL import Image

    image = Image.fromarray(pixels.repeat(3 // pixels.shape[2], axis=2))
    return image.resize((SIDE, SIDE), Image.Resampling.BOX).tobytes().hex()
