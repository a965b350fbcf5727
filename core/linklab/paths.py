"""Where the app and its assets are, in a checkout and in an installed wheel."""

from importlib.util import find_spec
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# Found from this file, because an editable install leaves a stale _app in site-packages.
APP_ROOT = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parents[1]
ASSETS = APP_ROOT / "assets"
BOARD_STYLES = (
    *("board.css", "review.css", "coherence.css", "gallery.css"),
    *("plot.css", "asking.css", "why.css"),
)


def plotly_folder() -> Path:
    """It holds the plotly.js that comes with the Python package."""
    spec = find_spec("plotly")
    assert spec is not None
    return Path(str(spec.origin)).parent / "package_data"
