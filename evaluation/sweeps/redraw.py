"""Drawing a saved sweep again, for `report`. `path` is its sweep.json, and nothing is written."""

from pathlib import Path

from ...envs.io import read_bytes, read_stored
from .blend_file import BlendSweepFile
from .blend_report import blend_report
from .metric_report import FORMAT, MetricSweepFile
from .page import render_page
from .sweep import PAGE_FILE, PICTURE_FILE, picture_and_page


def redraw_blend_sweep(path: Path) -> dict[str, str | bytes]:
    """Return the PNG and the HTML page of a saved `sweep blend`, by file name."""
    report = blend_report(read_stored(path, BlendSweepFile, "blend sweep", "sweep again"))
    return picture_and_page(report.page, report.draw_picture())


def redraw_metric_sweep(path: Path) -> dict[str, str | bytes]:
    """Return the HTML page of a saved `sweep weight` or `sweep number`, by file name."""
    file = read_stored(path, MetricSweepFile, "sweep that holds its page", "sweep again", FORMAT)
    picture_path = path.with_name(PICTURE_FILE)
    shows_picture = not file.page.axis and picture_path.exists()
    picture = read_bytes(picture_path) if shows_picture else b""
    return {PAGE_FILE: render_page(file.sweep_page(), picture)}
