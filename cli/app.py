"""The `ladderproof` program: its commands, the sections of `--help`, and its exit statuses.

Each command is a function in a module of the same name. Commands import what they need when they
run, so that `--help` loads no compiler and no plotting library.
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
from typer.core import TyperGroup

from .option_groups import with_groups_expanded
from .terminal import stdout_for_results_only

HELP_SECTIONS = {
    "Bring the rules": ("init", "check-game", "solve"),
    "Build": ("build", "train", "calibrate", "tournament"),
    "Read the report": ("report", "replay", "explain", "play", "exploit"),
    "Ship": ("levels", "personality", "export", "convert", "gate"),
    "Patch": ("compare", "diff", "adopt", "history", "people", "fit"),
    "Balance": ("simulate", "options", "sweep", "tune"),
}
"""The commands as `--help` lists them, in the order of the manual."""

_COMMAND_MODULES = {
    "ladders": "adopt build calibrate compare diff exploit export gate history levels "
    "personality replay report tournament",
    "games": "check_game convert explain fit init options people play simulate solve tune",
    "train": "hard elite teacher elite_linear",
    "sweep": "blend weight number",
}
"""The modules that hold commands, by package."""

_SUBCOMMAND_HELP = {
    "train": "Train one tier: Hard's table, or Elite's network.",
    "sweep": "Vary a blend, a weight or a game's number, and plot what it does.",
}
"""The packages whose commands follow the package's name, as in `ladderproof train hard`."""

_BAD_INPUT_STATUS = 2
_WHOLE_SENTENCE = 200
"""A summary in `--help` may be this many characters, so that it wraps and is never cut short."""


class _SectionedHelp(TyperGroup):
    """The top-level command, whose `--help` lists the commands under headings."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Write each of `HELP_SECTIONS`, with the first sentence of each command's docstring."""
        width = max(map(len, self.commands))
        for heading, names in HELP_SECTIONS.items():
            rows = [
                (name.ljust(width), self.commands[name].get_short_help_str(_WHOLE_SENTENCE))
                for name in names
            ]
            with formatter.section(heading):
                formatter.write_dl(rows)


app = typer.Typer(
    cls=_SectionedHelp,
    help="Train a game's AI tiers and prove that each is a real step up.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _print_version_and_exit(asked: bool) -> None:
    """Print the installed version and exit, if `asked`, which is the flag `--version`."""
    if asked:
        from importlib.metadata import version

        print(f"ladderproof {version('ladderproof')}")
        raise typer.Exit


@app.callback()
def _declare_top_level_options(
    version: Annotated[
        bool,
        typer.Option(
            "--version",
            callback=_print_version_and_exit,
            is_eager=True,
            help="Show the installed version.",
        ),
    ] = False,
) -> None:
    """Tell typer of the options that come before any command. Their callbacks do the work."""


def _guard_against_users_code(command: Callable[..., None]) -> Callable[..., None]:
    """Wrap a command so that a user's game or bot can't print to stdout or quietly exit from it.

    What such code prints goes to stderr. The wrapper also prints "Still working" during long
    silences, and at the end stops any processes that ran the game's rules.
    """

    @functools.wraps(command)
    def run_guarded(**flags: Any) -> None:
        """Run the command inside the guards."""
        from ..envs.heartbeat import heartbeat
        from ..envs.hosted.host import stop_hosts
        from ..envs.user.watchdog import no_quiet_exit

        with stdout_for_results_only(), no_quiet_exit(), heartbeat("Still working"):
            try:
                command(**flags)
            finally:
                stop_hosts()

    return run_guarded


def _register_commands() -> None:
    """Import every command's module, and add its function to `app`."""
    for package, names in _COMMAND_MODULES.items():
        parent = app
        if package in _SUBCOMMAND_HELP:
            parent = typer.Typer(name=package, help=_SUBCOMMAND_HELP[package], no_args_is_help=True)
            app.add_typer(parent)
        for name in names.split():
            module = importlib.import_module(f".{package}.{name}", __package__)
            parent.command()(_guard_against_users_code(with_groups_expanded(vars(module)[name])))


_register_commands()


def main() -> None:
    """Run the command line. Exit with 0 when done, 1 if a check did not hold, or 2 on bad input."""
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
        sys.exit(_BAD_INPUT_STATUS)
