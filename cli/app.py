"""The list of commands, and the exit status.

Commands import what they need when they run, so that `--help` loads no compiler or plots.
"""

import functools
import importlib
import io
import logging
import signal
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer

from .terminal import results_apart

_COMMANDS = {
    "ladders": "build tournament report history replay diff gate compare calibrate exploit adopt "
    "export",
    "games": "solve simulate options tune explain play people fit convert check_game init",
    "train": "hard teacher elite elite_linear",
    "sweep": "blend weight number",
}
"""By package, in the order of `--help`. Each is a module with a function of its own name."""

app = typer.Typer(
    help="Train a game's AI tiers and prove that each is a real step up.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
_GROUPS = {
    "train": typer.Typer(name="train", help="Train a tier.", no_args_is_help=True),
    "sweep": typer.Typer(
        name="sweep", help="Vary one number and plot what it does.", no_args_is_help=True
    ),
}


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"ladderproof {version('ladderproof')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None: ...


def _guarded(command: Callable[..., None]) -> Callable[..., None]:
    """Users' code may run inside any command, and must neither write its output nor end it."""

    @functools.wraps(command)
    def run(**flags: Any) -> None:
        from ..envs.core.heartbeat import heartbeat
        from ..envs.hosted.host import stop_hosts
        from ..envs.user.watchdog import no_quiet_exit

        with results_apart(), no_quiet_exit(), heartbeat("Still working"):
            try:
                command(**flags)
            finally:
                stop_hosts()

    return run


for _package, _names in _COMMANDS.items():
    for _name in _names.split():
        _module = importlib.import_module(f".{_package}.{_name}", __package__)
        _GROUPS.get(_package, app).command()(_guarded(vars(_module)[_name]))
for _group in _GROUPS.values():
    app.add_typer(_group)


def main() -> None:
    """Exit with 0 when done, 1 when a check did not hold, and 2 on bad input."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # CI runners cancel with SIGTERM: save progress and stop outside programs, as for Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    notices = logging.getLogger("ladderproof")
    notices.setLevel(logging.INFO)
    notices.handlers = [logging.StreamHandler()]
    try:
        app(prog_name="ladderproof")
    except ValueError as error:
        from ..envs.core import InputError

        if not isinstance(error, InputError):
            raise
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
