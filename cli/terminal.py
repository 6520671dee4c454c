"""Notes, progress bars and exit statuses."""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import typer

from .pace import Pace

if TYPE_CHECKING:
    from ..envs.io import OutputFolder
    from ..evaluation.running import Arena
    from ..evaluation.verdicts import Verdict


_results: list[TextIO] = []


def show(text: str = "", end: str = "\n") -> None:
    """Print a result. Only this reaches the standard output while a command runs."""
    _print(text, end, _results[-1] if _results else sys.stdout)


def _print(text: str, end: str, stream: TextIO) -> None:
    from ..envs.core.heartbeat import silence_broken

    silence_broken()
    print(text, end=end, file=stream, flush=True)


def ask(prompt: str) -> str:
    from ..envs.core.heartbeat import heartbeat

    show(prompt, end="")
    with heartbeat(None):
        return input()


@contextmanager
def results_apart() -> Iterator[None]:
    """Send whatever a game prints, by any means, to stderr."""
    with ExitStack() as stack:
        results = sys.stdout
        if results is sys.__stdout__ and results:
            results.flush()
            results = stack.enter_context(
                os.fdopen(os.dup(1), "w", encoding=results.encoding, errors="replace")
            )
            os.dup2(2, 1)
            stack.callback(os.dup2, results.fileno(), 1)
            stack.callback(sys.stdout.flush)
        _results.append(results)
        stack.callback(_results.pop)
        with redirect_stdout(sys.stderr):
            yield


def output(path: Path, command: str, history: bool = False) -> "OutputFolder":
    from ..envs.io import OutputFolder

    return OutputFolder(path, command, history)


def note(text: str) -> None:
    """Say something that is not a result."""
    _print(text, "\n", sys.stderr)


@contextmanager
def progress_bar(label: str, open_ended: bool = False) -> Iterator[Callable[[int, int], None]]:
    """Yield `report(done, total)`. A terminal gets a bar, and a log a line now and then."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress

    from ..envs.core.heartbeat import heartbeat

    console, pace = Console(stderr=True), Pace(label, open_ended)
    if not console.is_terminal:
        yield pace.report
        return
    columns = "{task.description}", BarColumn(), "{task.fields[pace]}"
    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False)
    with bar, heartbeat(None):
        task = bar.add_task(label, total=None, pace="")

        def report(done: int, total: int) -> None:
            text = pace.text(done, total)
            if open_ended:  # With no total, the bar pulses.
                bar.update(task, pace=text)
            else:
                bar.update(task, completed=done, total=total, visible=done < total, pace=text)

        yield report


@contextmanager
def open_arena(
    out: "OutputFolder | None",
    settings: Mapping[str, Any] | None = None,
    workers: int | None = None,
    resume: bool = False,
    scheduler: str | None = None,
    open_ended: bool = False,
) -> Iterator["Arena"]:
    """Write the outputs inside this, while it holds `out`. See `Arena` for `settings`.

    A search is `open_ended`: how many games it will play is not known beforehand.
    """
    from ..evaluation.running import Arena

    with progress_bar("Playing", open_ended) as report:
        options = {"workers": workers, "resume": resume, "scheduler": scheduler}
        try:
            with Arena(out, settings, **options, report=report, say=show, note=note) as arena:
                yield arena
        except KeyboardInterrupt:
            note("Stopped. Add --resume to carry on from here." if out else "Stopped.")
            raise


def finish(verdict: "Verdict | None", text: str, check: bool) -> None:
    """Drift fails a run even when no check was asked for."""
    show(text)
    if verdict and (verdict.results.data["drift"] or (check and not verdict.graduated)):
        raise typer.Exit(1)
