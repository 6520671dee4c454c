"""The rendering of HTML pages from templates. Each page is one file, with its pictures inside."""

import base64
import json
import re
import zlib
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from . import wording
from .drawing import LINES
from .seats import SEAT_COLOURS

_HERE = Path(__file__).parent
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(sorted(_HERE.parent.glob("*/templates"))),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def _packed(data: Any) -> str:
    """Compress bytes or JSON data into base64 text, which `unpack` in base.js reads."""
    raw = data if isinstance(data, bytes) else json.dumps(data, separators=(",", ":")).encode()
    return base64.b64encode(zlib.compress(raw, 3)).decode()


def _code_spans(text: str) -> Markup:
    """Return `text` as HTML, with whatever stands between two backticks set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


_TEMPLATES.filters |= {
    "code_spans": _code_spans,
    "share": wording.share_text,
    "diff": wording.diff_text,
    "metric": wording.metric_text,
    "interval": wording.interval_text,
    "change_row": wording.change_row,
    "margin": wording.margin_text,
    "percent": wording.percent,
    "points": wording.points_text,
    "signed": wording.signed,
    "label": wording.metric_label,
    "packed": _packed,
    "thousands": "{:,}".format,
    "inline": lambda png: f"data:image/png;base64,{base64.b64encode(png).decode()}",
}
_TEMPLATES.globals["colour"] = lambda index: LINES[index % len(LINES)]  # pyright: ignore
_TEMPLATES.globals["seat_colours"] = [*SEAT_COLOURS.values()]  # pyright: ignore


def page(template: str, **values: Any) -> str:
    """Render the named template, from any package's `templates` folder, and return the HTML."""
    return _TEMPLATES.get_template(template).render(**values)
