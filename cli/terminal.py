"""Notes, progress bars and exit statuses."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

if TYPE_CHECKING:
    from ..evaluation.running import Arena
    from ..evaluation.verdicts import Verdict


def note(text: str) -> None:
    """Say something that is not a result."""
    print(text, file=sys.stderr, flush=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yield `report(done, total)`. The bar shows on a terminal, and logs stay clean."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal,
                  redirect_stdout=False) as bar:  # fmt: skip
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(
            task, completed=done, total=total, visible=done < total
        )


@contextmanager
def open_arena(
    out: Path | None,
    settings: Mapping[str, Any] | None = None,
    workers: int | None = None,
    resume: bool = False,
    scheduler: str | None = None,
) -> Iterator["Arena"]:
    """Write the outputs inside this, while it holds `out`. See `Arena` for `settings`."""
    from ..evaluation.running import Arena

    with progress_bar("Playing") as report:
        options = {"workers": workers, "resume": resume, "scheduler": scheduler}
        try:
            with Arena(out, settings, **options, report=report, say=print) as arena:
                yield arena
        except KeyboardInterrupt:
            note("Stopped. Add --resume to carry on from here." if out else "Stopped.")
            raise


def finish(verdict: "Verdict", text: str, check: bool) -> None:
    """Drift fails a run even when no check was asked for."""
    print(text)
    if verdict.results.data["drift"] or (check and not verdict.graduated):
        raise typer.Exit(1)
