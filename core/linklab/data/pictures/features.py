"""From pictures, as (n, height, width, channels) bytes, to features."""

import numpy as np
from numpy.typing import NDArray

from linklab.arrays import Floats

Pixels = NDArray[np.uint8]

IMAGE_FEATURES = {
    "pixels": "Raw pixels (as in the paper)",
    "eigenfaces": "Eigenfaces (PCA)",
    "descriptor": "Shape and colour",
    "content": "Content (pretrained model)",
}
EIGENFACES = 50
# With more cells than this, a click on raw pixels is no longer quick.
QUICK_CELLS = 1_100_000
GRID = 4
DIRECTIONS = 8
SHADES = 4


def default_features(pixels: Pixels) -> str:
    if pixels.shape[3] > 1:
        return "descriptor"
    return "pixels" if pixels.size <= QUICK_CELLS else "eigenfaces"


def flat(pixels: Pixels) -> Floats:
    """A row of values from 0 to 1 for each picture."""
    return pixels.reshape(len(pixels), -1) / 255


def eigenfaces(pixels: Pixels) -> Floats:
    from sklearn.utils.extmath import randomized_svd

    X = flat(pixels)
    X -= X.mean(axis=0)
    return np.asarray(randomized_svd(X, min(EIGENFACES, len(X) - 1, X.shape[1]), random_state=0)[2])


def pixel_weights(pixels: Pixels, kind: str, stretch: Floats) -> Floats | None:
    """How much a change in each pixel counts, or None if the features do not map back to pixels."""
    if kind == "eigenfaces":
        stretch = np.sqrt(stretch**2 @ eigenfaces(pixels) ** 2)
    if kind in ("descriptor", "content") or stretch.size != pixels[0].size:
        return None
    return np.asarray(stretch.reshape(pixels.shape[1:]).mean(axis=2))


_DESCRIPTOR_PARTS = ("edge", GRID**2 * DIRECTIONS), ("colour", SHADES**3), ("layout", GRID**2)
DESCRIPTOR_NAMES = [f"{part} {j + 1}" for part, size in _DESCRIPTOR_PARTS for j in range(size)]


def descriptor(picture: Pixels) -> Floats:
    """Edge directions and brightness on a coarse grid, and a colour histogram.

    Both histograms are square roots of shares, so each has length 1 and they weigh alike.
    """
    height, width, channels = picture.shape
    grey = np.einsum("ijk->ij", picture.astype(np.float64)) / channels / 255
    cell = np.add.outer(np.arange(height) * GRID // height * GRID, np.arange(width) * GRID // width)
    down, across = np.gradient(grey)
    direction = np.round(np.arctan2(down, across) / np.pi * DIRECTIONS).astype(int) % DIRECTIONS
    strength = np.hypot(down, across).ravel()
    edges = np.bincount((cell * DIRECTIONS + direction).ravel(), strength, GRID**2 * DIRECTIONS)
    shade = np.broadcast_to(picture // (256 // SHADES), (height, width, 3)) @ SHADES ** np.arange(3)
    colours = np.bincount(shade.ravel(), minlength=SHADES**3)
    layout = np.bincount(cell.ravel(), grey.ravel(), GRID**2) * GRID / grey.size
    return np.concatenate(
        [*(np.sqrt(part / (part.sum() or 1)) for part in (edges, colours)), layout]
    )
