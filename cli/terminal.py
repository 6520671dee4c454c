"""What commands print: results on the standard output, and notes and progress on stderr.

The heartbeat is a background timer that prints a line after a long silence.
"""

import os
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Any, TextIO

import typer

from .pace import Pace

if TYPE_CHECKING:
    from ..envs.io import OutputFolder
    from ..evaluation.running import Arena
    from ..evaluation.verdicts import Verdict


_result_streams: list[TextIO] = []
"""The real standard output, while `stdout_for_results_only` has redirected everything else."""


def show(text: str = "", end: str = "\n") -> None:
    """Print a result. Only this reaches the standard output while a command runs."""
    _print(text, end, _result_streams[-1] if _result_streams else sys.stdout)


def _print(text: str, end: str, stream: TextIO) -> None:
    """Print to `stream` at once, and tell the heartbeat that the user has just seen something."""
    from ..envs.heartbeat import note_output

    note_output()
    print(text, end=end, file=stream, flush=True)


def ask(prompt: str) -> str:
    """Show a prompt and return the line that the user types. The heartbeat is quiet meanwhile."""
    from ..envs.heartbeat import heartbeat

    show(prompt, end="")
    with heartbeat(None):
        return input()


@contextmanager
def stdout_for_results_only() -> Iterator[None]:
    """Keep the standard output for `show`, and send all else that is printed to stderr.

    The file descriptor is redirected too, since a game may print from C or from a child process.
    """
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
        _result_streams.append(results)
        stack.callback(_result_streams.pop)
        with redirect_stdout(sys.stderr):
            yield


def note(text: str) -> None:
    """Print something that is not a result, on stderr."""
    _print(text, "\n", sys.stderr)


@contextmanager
def progress_bar(label: str, open_ended: bool = False) -> Iterator[Callable[[int, int], None]]:
    """Yield a function `report(done, total)` that shows how far the work has got.

    A terminal gets a bar, and a log file gets a line now and then. Work is `open_ended` if its
    total is not known beforehand.
    """
    from rich.console import Console
    from rich.progress import BarColumn, Progress

    from ..envs.heartbeat import heartbeat

    console, pace = Console(stderr=True), Pace(label, open_ended)
    if not console.is_terminal:
        yield pace.report
        return
    columns = "{task.description}", BarColumn(), "{task.fields[pace]}"
    bar = Progress(*columns, console=console, transient=True, redirect_stdout=False)
    with bar, heartbeat(None):
        task = bar.add_task(label, total=None, pace="")

        def report(done: int, total: int) -> None:
            """Move the bar, and rewrite the text beside it."""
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
    """Open an `Arena`, which plays games on `workers` cores or on the Dask cluster at `scheduler`.

    It shows its progress, and says how to `resume` if it is interrupted. It locks the folder `out`
    and saves progress there, so write the outputs inside the block. `settings` is all that decides
    the games, and a resumed run must have the same. With `open_ended`, the number of games is not
    known beforehand.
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
    """Print the summary `text`, and exit with 1 if `check` is set and the ladder was not proved.

    Even without `check`, exit with 1 if a player played the same games differently a second time.
    With no `verdict`, never exit.
    """
    show(text)
    if verdict and (verdict.results.data["drift"] or (check and not verdict.graduated)):
        raise typer.Exit(1)
