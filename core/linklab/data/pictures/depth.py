"""Bringing pictures of more than 8 bits, with floats or with signs, to bytes."""

from typing import Any

import numpy as np

from linklab.data.pictures.features import Pixels

# A set that fills less of its nominal scale than this would come out black or flat.
LEAST_FILL = 1 / 8


def in_8_bits(pictures: list[Any]) -> Pixels:
    """Deep pictures share one scale, so that a dim one stays dimmer. Gaps (NaN) are black."""
    low, high = _scale([each for each in pictures if each.dtype != np.uint8])
    return np.stack([_scaled(each, low, high) for each in pictures])


def _scale(deep: list[Any]) -> tuple[float, float]:
    """The values for black and white: 0 to 1, the fewest bits that hold the set, or its own range."""
    lowest, highest = np.inf, -np.inf
    for picture in deep:
        values = picture[np.isfinite(picture)]
        if values.size:
            lowest, highest = min(lowest, float(values.min())), max(highest, float(values.max()))
    # Cameras often use 10 or 12 of their 16 bits.
    top = 1 if highest <= 1 else 2 ** max(8, int(highest).bit_length()) - 1
    if lowest < highest and (lowest < 0 or highest - lowest < LEAST_FILL * top):
        return lowest, highest
    return 0, top


def _scaled(picture: Any, low: float, high: float) -> Any:
    if picture.dtype == np.uint8:
        return picture
    values = np.nan_to_num(picture, nan=low, neginf=low, posinf=high).clip(low, high)
    return ((values - low) * (255 / (high - low))).round().astype(np.uint8)
