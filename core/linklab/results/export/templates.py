"""The HTML templates in assets/reports. All text is escaped."""

import math
from functools import cache
from typing import Any

import jinja2

from linklab.paths import ASSETS
from linklab.results.describe.palette import glyph_of
from linklab.wording import agreeing, count


def render(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(ASSETS / "reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    templates.filters["score"] = lambda value, digits=2: (
        "–" if math.isnan(value) else f"{value:.{digits}f}"
    )
    templates.filters["whole"] = "{:,}".format
    templates.filters["percent"] = "{:.0%}".format
    templates.filters |= {"counted": count, "agreeing": agreeing}
    templates.globals["glyph"] = glyph_of
    return templates
