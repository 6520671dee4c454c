"""Reports as single files, pictures included."""

import base64
from pathlib import Path
from typing import Any

import jinja2

from . import wording

_HERE = Path(__file__).parent
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(sorted(_HERE.parent.glob("*/templates"))),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
_TEMPLATES.filters |= {
    "share": wording.share_text,
    "diff": wording.diff_text,
    "metric": wording.metric_text,
    "interval": wording.interval_text,
    "change_row": wording.change_row,
    "margin": wording.margin_text,
    "signed": wording.signed,
    "label": wording.label,
    "thousands": "{:,}".format,
    "inline": lambda png: f"data:image/png;base64,{base64.b64encode(png).decode()}",
}


def page(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(**values)
