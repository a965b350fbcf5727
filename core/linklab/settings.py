"""The choices that, with the data and the guidance, decide a clustering."""

from dataclasses import dataclass

METRIC_SHAPES = {
    "diagonal": "A weight per column",
    "full": "Full (undoes correlation)",
    "diagonal per cluster": "Weights for each cluster",
    "full per cluster": "Full for each cluster",
}


@dataclass(frozen=True)
class Settings:
    k: int = 3
    method: str = "cop"
    seed: int = 0
    scaling: str = "none"
    metric_shape: str = "diagonal"
    lam_factor: float = 1.0
    """λ as a multiple of the paper's default, which changes with the pairs."""
    alpha: float = 1.0
    learned_coherence: bool = False
    """Measure coherence under the learned metric, if the method has one."""
