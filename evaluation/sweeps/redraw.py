"""Drawing a saved sweep again, for `report`."""

from pathlib import Path

from ...envs.io import read_bytes, read_json, read_stored
from .blend_file import BlendSweepFile
from .blend_report import blend_report
from .metric_report import FORMAT, MetricSweepFile
from .page import render_page
from .sweep import PAGE_FILE, PICTURE_FILE, SWEEP_FILE, picture_and_page


def redraw_sweep(folder: Path) -> dict[str, str | bytes]:
    """Return the page of the sweep saved in `folder`, and a blend sweep's picture, by file name."""
    path, picture_path = folder / SWEEP_FILE, folder / PICTURE_FILE
    is_blend_sweep = "from" in read_json(path, "sweep", FORMAT)
    if is_blend_sweep:
        report = blend_report(read_stored(path, BlendSweepFile, "blend sweep", "sweep again"))
        return picture_and_page(report.page, report.draw_picture())
    file = read_stored(path, MetricSweepFile, "sweep that holds its page", "sweep again")
    shows_picture = not file.page.axis and picture_path.exists()
    picture = read_bytes(picture_path) if shows_picture else b""
    return {PAGE_FILE: render_page(file.sweep_page(), picture)}
