"""An arena with a progress bar, for commands."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .terminal import note, progress_bar

if TYPE_CHECKING:
    from ..evaluation.running.arena import Arena


@contextmanager
def open_arena(
    out: Path | None,
    settings: Mapping[str, Any] | None = None,
    workers: int | None = None,
    resume: bool = False,
    scheduler: str | None = None,
) -> Iterator["Arena"]:
    """Write the outputs inside this, while it holds `out`. See `Arena` for `settings`."""
    from ..evaluation.running.arena import Arena

    with progress_bar("Playing") as report:
        options = {"workers": workers, "resume": resume, "scheduler": scheduler}
        try:
            with Arena(out, settings, **options, report=report, say=print) as arena:
                yield arena
        except KeyboardInterrupt:
            note("Stopped. Add --resume to carry on from here." if out else "Stopped.")
            raise
