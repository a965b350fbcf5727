"""Clustering with human guidance. The names in `__all__` are public; submodules are not."""

import lazy_loader

__version__ = "0.1.0"

# The names in __init__.pyi are imported on first use: scikit-learn and numba take seconds, and the
# app's first page needs neither.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
