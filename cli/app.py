"""The list of commands, and the exit status.

Commands import what they need when they run, so that `--help` loads no compiler or plots.
"""

import io
import logging
import signal
import sys

import typer

from . import balance, design, elite, hard, own_game, proof, tournament

app = typer.Typer(
    help="Train a game's AI tiers and prove that each is a real step up.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
train = typer.Typer(help="Train a tier.", no_args_is_help=True)
sweep = typer.Typer(help="Vary one number and plot what it does.", no_args_is_help=True)

for module in (tournament, proof, design, hard, elite, balance, own_game):
    module.register(app, train, sweep)
app.add_typer(train, name="train")
app.add_typer(sweep, name="sweep")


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
        from ..envs.core.errors import InputError

        if not isinstance(error, InputError):
            raise
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
