"""The parts of a transformer encoder (Vaswani et al. 2017) that BERT and DINOv2 share, in NumPy.

Tokens come as (rows, tokens, width). Nothing is padded, so no row can affect another. The steps
work in place where they can, since allocation would cost as much as their arithmetic.
"""

import math
from collections.abc import Container
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Floats32 = NDArray[np.float32]


class Layers:
    """A file's weights, applied by the names that `transformers` gave their modules."""

    def __init__(self, path: Path, heads: int, epsilon: float, skip: Container[str] = ()) -> None:
        from safetensors import safe_open

        self.heads = heads
        self.epsilon = epsilon
        # Read, not mapped: the mapped pages would count beside the copies.
        with safe_open(path, "numpy", backend="pread") as file:
            names = file.keys()
            self.weights: dict[str, Floats32] = {
                name: file.get_tensor(name) for name in names if name not in skip
            }

    def linear(self, name: str, x: Floats32) -> Floats32:
        weight = self.weights[f"{name}.weight"]
        # One flat product is faster than a stack of small ones.
        y = x.reshape(-1, x.shape[-1]) @ weight.reshape(len(weight), -1).T
        y += self.weights[f"{name}.bias"]
        return y.reshape(*x.shape[:-1], -1)

    def norm(self, name: str, x: Floats32) -> Floats32:
        y: Floats32 = x - x.mean(axis=-1, keepdims=True)
        variance = np.vecdot(y, y)[..., None] / y.shape[-1]
        y /= np.sqrt(variance + self.epsilon)
        y *= self.weights[f"{name}.weight"]
        y += self.weights[f"{name}.bias"]
        return y

    def attention(self, name: str, asking: Floats32, x: Floats32) -> Floats32:
        """softmax(QKᵀ/√d)V for each head, with Q from the `asking` tokens and K and V from `x`."""
        query = self._by_head(self.linear(f"{name}.query", asking))
        key = self._by_head(self.linear(f"{name}.key", x))
        value = self._by_head(self.linear(f"{name}.value", x))
        query /= math.sqrt(query.shape[-1])
        scores = query @ key.swapaxes(-1, -2)
        scores -= scores.max(axis=-1, keepdims=True)
        np.exp(scores, out=scores)
        mixed = scores @ value
        mixed /= scores.sum(axis=-1, keepdims=True)
        return mixed.swapaxes(1, 2).reshape(asking.shape)

    def _by_head(self, x: Floats32) -> Floats32:
        return x.reshape(*x.shape[:2], self.heads, -1).swapaxes(1, 2)


def gelu(x: Floats32) -> Floats32:
    """The tanh form of Hendrycks and Gimpel 2016: within 0.0005 of x·Φ(x), and far faster than erf."""
    scale = math.sqrt(2 / math.pi)
    y = x * x
    y *= 0.044715 * scale
    y += scale
    y *= x
    np.tanh(y, out=y)
    y += 1
    y *= x
    y *= 0.5
    return y


def unit_length(vectors: Floats32) -> Floats32:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True))
