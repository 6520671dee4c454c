"""Reports as single files, pictures included, and plain columns for the terminal."""

import base64
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from rich.cells import cell_len

from .metrics import label


@cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["label"] = label
    templates.filters["thousands"] = "{:,}".format
    templates.filters["inline"] = lambda png: (
        f"data:image/png;base64,{base64.b64encode(png).decode()}"
    )
    return templates


def page(template: str, **values: Any) -> str:
    return _templates().get_template(template).render(**values)


def columns(rows: Iterable[Sequence[str]], align: str) -> str:
    """`align` has < or > for each column."""
    lines = [list(row) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]

    def cell(text: str, width: int, side: str) -> str:
        gap = " " * (width - cell_len(text))
        return text + gap if side == "<" else gap + text

    return "\n".join("  ".join(map(cell, line, widths, align)).rstrip() for line in lines)


def listed(names: Sequence[str], most: int = 12) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
