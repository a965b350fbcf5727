"""The app. In a checkout, importing it puts the library on the path, so nothing needs installing."""

import sys
from pathlib import Path

_core = Path(__file__).resolve().parents[1] / "core"
if (_core / "linklab").is_dir() and str(_core) not in sys.path:
    sys.path.insert(0, str(_core))
