"""The forward pass of DINOv2-small (Oquab et al. 2024), a vision transformer."""

from pathlib import Path

import numpy as np

from linklab.arrays import Floats
from linklab.models.layers import Floats32, Layers, gelu

DEPTH = 12
PATCH = 14
TRAINED_GRID = 37  # patches a side that the stored positions cover
# ImageNet's, by channel.
MEAN = np.array([0.485, 0.456, 0.406], dtype=np.float32)
DEVIATION = np.array([0.229, 0.224, 0.225], dtype=np.float32)


class Dinov2:
    """For square pictures whose `side` is a multiple of 14 pixels."""

    def __init__(self, path: Path, side: int) -> None:
        self._layers = Layers(path, heads=6, epsilon=1e-6)
        self._grid = side // PATCH
        stored = self._layers.weights["embeddings.position_embeddings"][0]
        self._class_token = self._layers.weights["embeddings.cls_token"] + stored[0]
        resize = _bicubic(TRAINED_GRID, self._grid)
        self._positions = (np.kron(resize, resize) @ stored[1:]).astype(np.float32)

    def encode(self, pixels: Floats32) -> Floats32:
        """The class token of each picture, given as (pictures, side, side, RGB) from 0 to 1."""
        layers = self._layers
        class_tokens = self._class_token.repeat(len(pixels), axis=0)
        x = np.concatenate([class_tokens, self._patch_tokens(pixels)], axis=1)
        for depth in range(DEPTH):
            block = f"encoder.layer.{depth}"
            normed = asking = layers.norm(f"{block}.norm1", x)
            if depth == DEPTH - 1:  # nothing reads the patches' last states
                x, asking = x[:, :1], normed[:, :1]
            mixed = layers.attention(f"{block}.attention.attention", asking, normed)
            change = layers.linear(f"{block}.attention.output.dense", mixed)
            x += change * layers.weights[f"{block}.layer_scale1.lambda1"]
            hidden = gelu(layers.linear(f"{block}.mlp.fc1", layers.norm(f"{block}.norm2", x)))
            change = layers.linear(f"{block}.mlp.fc2", hidden)
            x += change * layers.weights[f"{block}.layer_scale2.lambda1"]
        return layers.norm("layernorm", x[:, 0])

    def _patch_tokens(self, pixels: Floats32) -> Floats32:
        """A convolution whose stride is its size is a linear map of each patch."""
        grid = self._grid
        cut = ((pixels - MEAN) / DEVIATION).reshape(-1, grid, PATCH, grid, PATCH, 3)
        patches = cut.transpose(0, 1, 3, 5, 2, 4).reshape(len(pixels), grid * grid, -1)
        tokens = self._layers.linear("embeddings.patch_embeddings.projection", patches)
        tokens += self._positions
        return tokens


def _bicubic(old: int, new: int) -> Floats:
    """The (new, old) matrix of cubic convolution (Keys 1981) as PyTorch resizes with it.

    Pillow's differs: it has a = -0.5, and widens the kernel when it shrinks.
    """
    a = -0.75
    centres = (np.arange(new) + 0.5) * old / new - 0.5
    matrix = np.zeros((new, old))
    for offset in (-1, 0, 1, 2):
        source = np.floor(centres).astype(int) + offset
        gap = np.abs(centres - source)
        near = (a + 2) * gap**3 - (a + 3) * gap**2 + 1
        far = a * (gap**3 - 5 * gap**2 + 8 * gap - 4)
        matrix[np.arange(new), source.clip(0, old - 1)] += np.where(gap <= 1, near, far)
    return matrix
