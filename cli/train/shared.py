"""What the trainers have in common."""

import sys
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ..pace import Pace
from ..terminal import note, show

Seed = Annotated[int | None, Option(help="The seed. Default: 0.")]
Generations = Annotated[int | None, Option(help="Rounds of playing and learning.")]
Games = Annotated[int | None, Option(help="Games per board and generation.")]
Simulations = Annotated[int | None, Option(help="The search's budget per move. Default: 32.")]
Blocks = Annotated[int | None, Option(help="Residual blocks in the network.")]
Opponents = Annotated[
    str | None, Option(help="Players that each take a seat in one game of ten, with commas.")
]
Start = Annotated[str | None, Option(help="The table to start from. Default: hard.")]
Reuse = Annotated[float | None, Option(help="How often a position is trained on.")]
LearningRate = Annotated[float | None, Option(help="At the start; it falls to nearly 0.")]
Label = Annotated[str | None, Option(help="A note on this run, for `history`.")]
Require = Annotated[
    str | None,
    Option(metavar="stronger|not-weaker", help="Exit with 1 unless the new player is that."),
]
NoTournament = Annotated[
    bool, Option("--no-tournament", help="Compare with the old player, but play no ladder.")
]
Threads = Annotated[int | None, Option(help="Torch's threads. Default: 1. Weights depend on it.")]


def run_trainer(trainer: Callable[..., Path], game: str | None, *arguments: Any) -> None:
    """Give it the game, `arguments`, the command that was typed, and a way to report."""
    from ...envs.admission import admit
    from ...envs.core.commands import command_line, shell_line
    from ...envs.registry import DEFAULT_GAME, make_game
    from ...training.candidates import folders_player

    command = shell_line(["ladderproof", *(word for word in sys.argv[1:] if word != "--resume")])
    report = partial(_report, Pace())
    played = make_game(game or DEFAULT_GAME)
    admit(map(played.on, played.default_boards))
    new = trainer(played, *arguments, command, report)
    show(f"Wrote {new}")
    if (live := folders_player(new)) != new:
        compare = command_line("compare", f"new={new}", f"old={live}", game=game)
        show(f"{live} stays in use.\n1. See whether the new one is stronger:\n     {compare}")
        show(f"2. If it is, adopt it. The old one is kept:\n     {command_line('adopt', new)}")


def require_torch() -> None:
    from ...envs.core import require

    for module in ("torch", "tensorboard"):
        require(module, "train", "training a network")


def _report(pace: Pace, done: int, total: int, figures: Mapping[str, float]) -> None:
    groups: dict[str, list[str]] = {}
    for name, value in figures.items():
        group, _, part = name.partition("/")
        groups.setdefault(group, []).append(f"{part}: {value:.2f}" if part else f"{value:.2f}")
    columns = [f"{group} {', '.join(values)}" for group, values in groups.items()]
    note(" | ".join(filter(None, [f"generation {done}/{total}", *columns, pace.left(done, total)])))
