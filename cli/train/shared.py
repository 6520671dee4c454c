"""The options and the reporting that the `train` commands share."""

import sys
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ..pace import Pace
from ..terminal import note, show

Seed = Annotated[int | None, Option(help="Draw all randomness from this seed. Default: 0.")]
Generations = Annotated[
    int | None, Option(help="Train for this many generations, each of play and then learning.")
]
Games = Annotated[int | None, Option(help="Play this many games on each board in each generation.")]
Simulations = Annotated[
    int | None, Option(help="Give the teacher's search this many simulations a move. Default: 32.")
]
Blocks = Annotated[int | None, Option(help="Give the network this many residual blocks.")]
Opponents = Annotated[
    str | None,
    Option(help="Seat each of these players in one training game of ten, as in medium,hard."),
]
Start = Annotated[str | None, Option(help="Start from this table. Default: hard.")]
Reuse = Annotated[
    float | None, Option(help="Learn from each position this many times, on average.")
]
LearningRate = Annotated[
    float | None, Option(help="Start with this learning rate, which then falls to nearly 0.")
]
Label = Annotated[str | None, Option(help="Attach this note to the run, for `history` to show.")]
Require = Annotated[
    str | None,
    Option(
        metavar="stronger|not-weaker",
        help="Exit with 1 unless the new player is proved stronger, or not weaker, than the old.",
    ),
]
NoTournament = Annotated[
    bool,
    Option(
        "--no-tournament", help="Compare with the old player, but skip the ladder's tournament."
    ),
]
Threads = Annotated[
    int | None,
    Option(help="Let torch use this many threads. The weights depend on it. Default: 1."),
]


def run_trainer(
    trainer: Callable[..., Path], game: str | None, *arguments: Any, implied: Sequence[str] = ()
) -> None:
    """Check and load the game named `game`, run `trainer` on it, and print the file that it wrote.

    If an older player stays in use, also print how to compare and adopt the new one. `trainer` is
    called with the game, `arguments`, the command that was typed, and a function that prints each
    generation's figures. It returns its file. `implied` are words to add to that command, for a
    choice that was made on the user's behalf.
    """
    from ...envs.admission import admit
    from ...envs.core.commands import command_line, shell_line
    from ...envs.registry import DEFAULT_GAME, make_game
    from ...training.candidates import live_file_for

    typed = [word for word in sys.argv[1:] if word != "--resume"]
    command = shell_line(["ladderproof", *typed, *implied])
    report = partial(_print_generation, Pace())
    played = make_game(game or DEFAULT_GAME)
    admit(map(played.on, played.default_boards))
    new = trainer(played, *arguments, command, report)
    show(f"Wrote {new}")
    if (live := live_file_for(new)) != new:
        compare = command_line("compare", f"new={new}", f"old={live}", game=game)
        show(f"{live} stays in use.\n1. See whether the new one is stronger:\n     {compare}")
        show(f"2. If it is, adopt it. The old one is kept:\n     {command_line('adopt', new)}")


def require_torch() -> None:
    """Stop, and say what to install, unless the libraries that train networks are there."""
    from ...envs.core import import_extra

    for module in ("torch", "tensorboard"):
        import_extra(module, "train", "training a network")


def _print_generation(pace: Pace, done: int, total: int, figures: Mapping[str, float]) -> None:
    """Print a line on stderr for generation `done` of `total`, with its figures and the time left.

    Figures whose names are like "group/part" are gathered by group.
    """
    groups: dict[str, list[str]] = {}
    for name, value in figures.items():
        group, _, part = name.partition("/")
        groups.setdefault(group, []).append(f"{part}: {value:.2f}" if part else f"{value:.2f}")
    columns = [f"{group} {', '.join(values)}" for group, values in groups.items()]
    note(" | ".join(filter(None, [f"generation {done}/{total}", *columns, pace.left(done, total)])))
